// Runs an application with the layer in it. docs/recordings.md says what is kept.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "runner/base/process/ending.h"

namespace clv::record {

// The `number`th launch, from 1, that a process makes of a kernel with this name.
struct LaunchName {
  std::string kernel;
  uint64_t number = 0;
};

struct Request {
  std::vector<std::string> command;
  std::string folder;
  uint64_t launchesPerKernel = 3;
  uint64_t mostMebibytes = 1024;
  std::vector<LaunchName> keep;
  bool refusesBinaries = false;
};

// Returns how the application ended, after writing a summary. Throws only if it could not be started.
process::Death recordApplication(const Request& request, std::ostream& summary);

// Returns the application's exit code, or ends this process by its signal.
int endLike(const process::Death& death);

}  // namespace clv::record
