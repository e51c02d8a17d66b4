// Runs the application as if nothing stood between it and its caller.
#pragma once

#include <string>
#include <vector>

#include "runner/base/process/ending.h"
#include "runner/tools/record/environment.h"

namespace clv::record {

// It has our streams, and gets the signals that are sent to us. Those stay blocked afterwards, so that a late
// one cannot change how we end. Throws std::system_error if it cannot be started.
process::Death runApplication(const std::vector<std::string>& command, const Variables& variables);

}  // namespace clv::record
