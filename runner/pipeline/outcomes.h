// Whose fault it is: from what the reference and the driver answered to a verdict. Pure functions.
#pragma once

#include <optional>
#include <string>

#include "runner/dataset/unit.h"
#include "runner/device/driver.h"
#include "runner/judge/verdict.h"
#include "runner/launch/plan.h"
#include "runner/oracle/oracle.h"

namespace clv::pipeline {

judge::Outcome outcomeOf(const dataset::InputProblem& problem);
judge::Outcome outcomeOf(const oracle::Failure& failure);
// For a source that is not valid on the device.
std::optional<judge::Outcome> outcomeOf(const frontend::SourceFacts& facts);
// If the driver gets every trial right.
judge::Outcome outcomeOf(const launch::Plan& plan);

// `settled` is the outcome of a source that was never going to be launched.
judge::Outcome outcomeOfFailedBuild(const device::Answer& answer, const oracle::Reading& reading,
                                    const std::optional<judge::Outcome>& settled);
// For a request after the build; `activity` completes "while ...".
judge::Outcome outcomeOfFailedCall(const device::Answer& answer, const oracle::Reading& reading,
                                   const std::string& activity);

// `first` is a driver fault, and `second` what a fresh worker made of the same case.
judge::Outcome outcomeOfRetry(const judge::Outcome& first, judge::Outcome second);

}  // namespace clv::pipeline
