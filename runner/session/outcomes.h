// Whose fault it is: from what the reference and the driver answered to a verdict. Pure functions.
#pragma once

#include <optional>
#include <string>

#include "reference/plan/plan.h"
#include "runner/device/driver.h"
#include "runner/model/outcome.h"
#include "runner/planner/planner.h"
#include "runner/source/unit.h"

namespace clv::session {

Outcome outcomeOf(const source::InputProblem& problem);
Outcome outcomeOf(const planner::Failure& failure);
// For a source that is not valid on the device.
std::optional<Outcome> outcomeOf(const frontend::SourceFacts& facts);
// If the driver gets every trial right.
Outcome outcomeOf(const Plan& plan);

Outcome outcomeOf(WrongValues wrong);

// `settled` is the outcome of a source that was never going to be launched.
Outcome outcomeOfFailedBuild(const device::Answer& answer, const planner::Reading& reading,
                             const std::optional<Outcome>& settled);
// For a request after the build.
Outcome outcomeOfFailedCall(const device::Answer& answer, const planner::Reading& reading, Phase phase);

// `first` is a driver fault, and `second` what a fresh worker made of the same case.
Outcome outcomeOfRetry(const Outcome& first, Outcome second);

}  // namespace clv::session
