// Whose fault it is: from what the reference and the driver answered to a verdict. Pure functions.
#pragma once

#include <optional>

#include "reference/plan/plan.h"
#include "runner/device/answer.h"
#include "runner/model/device.h"
#include "runner/planner/planner.h"
#include "runner/session/prepared_program.h"

namespace clv::session {

Outcome outcomeOf(const planner::Failure& failure);
// For a source that is not valid on the device.
std::optional<Outcome> outcomeOf(const frontend::SourceFacts& facts);
// For an open case with launches for a kernel that its source lacks.
std::optional<Outcome> mistakeInDirectives(const Case& given, const frontend::SourceFacts& facts);
// If the driver gets every trial right.
Outcome outcomeOf(const Plan& plan);
// A pass if there are none.
Outcome outcomeOf(WrongValues wrong);

// How far the reference vouches for a launch.
enum class Assurance : uint8_t {
  Whole,       // it has run this very launch, or one that differs only in ways that cannot matter
  NotForTime,  // the user has lengthened a loop
  None,        // it has run only a smaller one
};

// For a request that was not done.
Outcome outcomeOf(const device::Answer& answer, Phase phase, const PreparedProgram& prepared,
                  Assurance assurance = Assurance::Whole);

// A `warn` if the driver has refused a recorded program that an earlier version of it built.
std::optional<Outcome> regressionIn(const device::Answer& build, const Program& program,
                                    const DeviceDescription& device);

// The host got in the way, so that the driver had no fair chance.
bool wasDisturbed(const Outcome& outcome);

// `first` is a driver fault, and `second` what a fresh worker made of the same case.
Outcome outcomeOfRetry(const Outcome& first, Outcome second);

}  // namespace clv::session
