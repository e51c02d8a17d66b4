// What comes before a kernel is built and launched: the device's macros, and the time that it may take.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runner/device/protocol.h"
#include "runner/model/outcome.h"
#include "runner/planner/planner.h"

namespace clv::session {

// The driver's values for these macros, or nothing if it cannot be asked.
using MacroProbe = std::function<std::optional<frontend::MacroValues>(const std::set<std::string>&)>;

// Reads the source until `request` has every macro that it asks of the device. Gives Pass if its kernels can
// be launched.
Outcome readWithDeviceMacros(frontend::CompileRequest& request, planner::Reading& reading,
                             planner::Planner& planner, const MacroProbe& probe);

// The limits are this many times as long on a retry: a slow driver is not to be taken for a hung one.
constexpr double kPatienceOnRetry = 2;

// How many times --timeout a build, or a trial of this many steps, may take.
double timeoutsFor(const frontend::CompileRequest& request, const planner::Reading& reading, uint64_t steps);
// A sound compiler may need hours for such a program, so it cannot be told from a hung one.
bool isTooLargeToTime(const frontend::CompileRequest& request, const planner::Reading& reading);

// What the driver is asked about a kernel or a sequence before it is planned.
device::LimitsRequest limitsRequestFor(const std::string& kernel, const planner::Reading& reading,
                                       const std::vector<LaunchSpec>& specs);
// Whether the source has the kernel, or each that its sequences launch.
bool hasKernelsOf(const std::string& kernel, const planner::Reading& reading,
                  const std::vector<LaunchSpec>& specs);

}  // namespace clv::session
