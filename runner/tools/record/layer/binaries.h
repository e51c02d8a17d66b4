// Knows binaries by their hash, from when an application took them out of a program that had a source.
#pragma once

#include <optional>
#include <string>

#include "runner/store/recording/recording.h"

namespace clv::record {

// Both use this recording, and the user's cache, which serves the recordings that follow.
void rememberBinary(const std::string& hash, const store::RecordedProgram& program);
std::optional<store::RecordedProgram> recallBinary(const std::string& hash);

}  // namespace clv::record
