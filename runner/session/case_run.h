// The course of a case as `run` takes it: its plan is found or recalled, and what the driver gave is traced.
#pragma once

#include "runner/session/session.h"

namespace clv::session {

class CaseRun {
 public:
  struct Attempt {
    double patience = 1;
    double sharedTimeouts = 0;       // if it could share a program: that one's time limit, in --timeouts
    const Case* upcoming = nullptr;  // the next one of the same program
  };

  CaseRun(Session& session, const Policy& policy, PlanStore& plans)
      : session_(session), policy_(policy), plans_(plans) {}

  uint64_t seedOf(const Case& each) const { return each.earlier ? each.earlier->seed : policy_.seed; }

  // Has the reference work on the case while the driver builds it, or runs the one before.
  void foresee(const PreparedProgram& prepared, const Case& each);
  // The steps of one attempt.
  Outcome run(const PreparedProgram& prepared, const Case& each, const Attempt& attempt);

 private:
  planner::PlanRequest planRequestFor(const Case& each, const KernelLimits& limits) const;
  Plan findPlan(const PreparedProgram& prepared, const Case& each, const KernelLimits& limits);

  Session& session_;
  const Policy& policy_;
  PlanStore& plans_;
};

}  // namespace clv::session
