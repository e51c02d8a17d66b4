// Messages as bytes, between executables of one build, or of equal shapes (shape.h).
#pragma once

#include <string>

namespace clv::process {

// Each protocol instantiates these for its messages, with archive.h.
template <class Message>
std::string encode(const Message& message);
template <class Message>
Message decode(const std::string& bytes);

}  // namespace clv::process
