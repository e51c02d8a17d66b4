// Stands for the input of one batch, so that --resume notices a change.
#pragma once

#include <map>
#include <string>

#include "runner/model/case.h"

namespace clv::session {

// By absolute path, on any of the devices.
using IncludedFiles = std::map<std::string, std::string>;

// False if the batch cannot have any.
bool mayIncludeFiles(const Batch& batch);

// Changes with anything that could change the batch's records.
std::string fingerprintOf(const Batch& batch, const IncludedFiles& included);

}  // namespace clv::session
