// The definitions behind wire.h, and the ways to declare a type's fields. Slow to compile: include it once
// for each protocol.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <istream>
#include <ostream>
#include <streambuf>
#include <type_traits>

#include "runner/base/process/wire.h"

// Use both within namespace cereal. A structured binding must name every field, so one that is added to the
// type and not here stops the build instead of getting lost on the way.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define CLVERDICT_FIELDS(Type, ...)                    \
  template <class Archive>                             \
  void serialize(Archive& archive, Type& wholeValue) { \
    auto& [__VA_ARGS__] = wholeValue;                  \
    archive(__VA_ARGS__);                              \
  }

#define CLVERDICT_PLAIN_BYTES(Type)                       \
  template <class Archive>                                \
  void serialize(Archive& archive, Type& wholeValue) {    \
    static_assert(std::is_trivially_copyable_v<Type>);    \
    archive(binary_data(&wholeValue, sizeof wholeValue)); \
  }

// NOLINTEND(bugprone-macro-parentheses)

namespace clv::process {

// A string stream would copy a message, which may hold hundreds of megabytes, two or three times.
class MessageBuffer : public std::streambuf {
 public:
  MessageBuffer() = default;
  explicit MessageBuffer(const std::string& bytes) {
    char* first = const_cast<char*>(bytes.data());  // only read
    setg(first, first, first + bytes.size());
  }

  // Until there is a target, what is written is only counted.
  std::string* target = nullptr;
  size_t count = 0;

 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    count += size;
    if (target != nullptr) target->append(bytes, size);
    return size;
  }
};

template <class Message>
std::string encode(const Message& message) {
  constexpr size_t kRoomForHeader = 8;
  MessageBuffer buffer;
  std::ostream stream(&buffer);
  cereal::BinaryOutputArchive archive(stream);
  archive(message);
  std::string bytes;
  bytes.reserve(buffer.count + kRoomForHeader);
  buffer.target = &bytes;
  archive(message);
  return bytes;
}

template <class Message>
Message decode(const std::string& bytes) {
  MessageBuffer buffer(bytes);
  std::istream stream(&buffer);
  cereal::BinaryInputArchive archive(stream);
  Message message;
  archive(message);
  return message;
}

}  // namespace clv::process
