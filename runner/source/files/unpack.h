// Unpacks a tar or zip archive.
#pragma once

#include <string>
#include <vector>

#include "runner/source/files/formats.h"

namespace clv::source {

struct UnpackProblem {
  std::string member;  // empty for the archive as a whole
  std::string reason;
};

// Into an empty folder, which gets only folders and plain files: no later member can be led out of it.
// Keeps what precedes any damage. Throws std::system_error if the disk is full.
std::vector<UnpackProblem> unpack(OpenFile archive, const std::string& folder);

}  // namespace clv::source
