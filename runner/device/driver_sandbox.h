// What a driver needs of the file system. No list of drivers is kept: the worker that lists the devices sees
// no source, runs unconfined, and tells which files it has loaded.
#pragma once

#include <string>
#include <vector>

#include "runner/base/process/sandbox.h"

namespace clv::device {

// The system's programs and devices, the installations that those files belong to, and the places that the
// loaders' variables name.
process::Sandbox sandboxFor(const std::vector<std::string>& loadedFiles);

}  // namespace clv::device
