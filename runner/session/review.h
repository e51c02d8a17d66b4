// The last look before a driver is blamed for a launch. It becomes a `warn` if
// - the driver's answer is allowed once the contested rules and the practical bounds are waived;
// - the source has a construct or an option whose meaning we do not model; or
// - LLVM's optimiser changes the result on the machine too, which points to undefined behaviour that we
// missed.
#pragma once

#include "runner/device/answer.h"
#include "runner/planner/planner.h"
#include "runner/session/prepared_program.h"

namespace clv::session {

// What a launch left behind.
struct Evidence {
  const std::vector<Bytes>& memory;
  std::optional<std::string_view> printed;
};
// Nothing unless the answer is done.
std::optional<Evidence> evidenceIn(const device::Answer& answer, const PreparedProgram& prepared);

struct Review {
  planner::Planner& planner;
  const PreparedProgram& prepared;
  planner::PlanRequest request;  // that gave the trial
  const PlannedTrial& planned;
  std::optional<Evidence> evidence;
  bool asksOptimiser = true;  // which takes a compilation

  // A fault that stands keeps only the values that break a binding rule.
  Outcome of(Outcome fault) const;
  // Of this launch alone.
  Plan planOf(const frontend::CompileRequest& source, Waivers waivers) const;
};

// The review of a fault in a trial, with the origin of its first wrong value unless it will be tried again.
Outcome outcomeOfReview(const Review& review, Outcome fault);

}  // namespace clv::session
