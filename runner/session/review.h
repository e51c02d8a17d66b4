// The last look before a driver is blamed for a launch. It becomes a `warn` if
// - the driver's answer is allowed once the contested rules are waived;
// - the source has a construct or an option whose meaning we do not model; or
// - LLVM's optimiser changes the result on the machine too, which points to undefined behaviour that we
// missed.
#pragma once

#include "runner/device/answer.h"
#include "runner/planner/planner.h"
#include "runner/session/prepared_program.h"

namespace clv::session {

struct Review {
  planner::Planner& planner;
  const PreparedProgram& prepared;
  planner::PlanRequest request;  // that gave the trial
  const PlannedTrial& planned;
  const device::Answer& answer;
  bool asksOptimiser = true;  // which takes a compilation

  // A fault that stands keeps only the values that break a binding rule.
  Outcome of(Outcome fault) const;
};

// Empty unless the answer is done.
WrongValues wrongValuesIn(const device::Answer& answer, const PlannedTrial& planned,
                          const PreparedProgram& prepared);

}  // namespace clv::session
