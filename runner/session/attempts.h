// One attempt at one case: read its source, build it, find its plan, and judge its trials.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runner/base/digest.h"
#include "runner/judge/accuracy.h"
#include "runner/session/cases.h"
#include "runner/session/unit_run.h"

namespace clv::session {

// A source, as the reference read it and as the driver took it.
struct Subject {
  frontend::CompileRequest request;
  planner::Reading reading;
  std::optional<Outcome> settled;  // why none of its kernels will be launched
  std::optional<device::Answer> failedBuild;
  bool buildFailedOnRetry = false;
  std::string buildLog;
  // For the first attempt of a member: the time limit of the program that it could share, in --timeouts.
  double sharedTimeouts = 0;
};

// For the cases of one unit. Whatever goes wrong is an outcome too, save process::Interrupted.
class Attempts {
 public:
  Attempts(const source::WorkUnit& unit, const Bench& bench, double probeSeconds)
      : unit_(unit), bench_(bench), probeSeconds_(probeSeconds) {}

  uint64_t seedOf(const Case& each) const;
  std::optional<Outcome> skipForFeature() const;
  bool gainsFromSharing();

  std::shared_ptr<Subject> read(const std::string& source);
  // Builds the subject for the case. False if none of its kernels can be launched.
  bool prepare(const std::shared_ptr<Subject>& subject, const Case& each);
  // `upcoming` is the next case of the same program, or null.
  Outcome first(const std::shared_ptr<Subject>& subject, const Case& each, const Case* upcoming);
  // In a fresh worker, with more patience. A member is built alone, and needs no `whole`.
  Outcome second(const std::shared_ptr<Subject>& whole, const Case& each);

 private:
  template <class Attempt>
  Outcome guarded(Attempt attempt);
  Outcome retry(const std::shared_ptr<Subject>& whole, const Case& each);
  // Gives Pass if the source's kernels can be launched.
  Outcome readWithDeviceMacros(Subject& subject);
  double secondsFor(const Subject& subject, uint64_t steps, double patience) const;
  // Leaves the subject's program in the worker, unless its build fails or has failed.
  bool build(const std::shared_ptr<Subject>& subject, double patience);
  Outcome attempt(const std::shared_ptr<Subject>& subject, const Case& each, double patience);
  Outcome launchKernel(const Subject& subject, const Case& each, double patience);
  // Has the reference work on the case while the driver builds it, or runs the one before.
  void foresee(const Subject& subject, const Case& each);
  Plan findPlan(const Subject& subject, const Case& each, const KernelLimits& limits);
  Outcome runTrials(const Subject& subject, const Plan& plan, double patience,
                    std::optional<judge::AccuracyMeter>& meter);
  // Nothing if the device got it right.
  std::optional<Outcome> runTrial(const Subject& subject, const PlannedTrial& planned, double patience,
                                  Digest& outputs, std::optional<judge::AccuracyMeter>& meter);

  const source::WorkUnit& unit_;
  const Bench& bench_;
  double probeSeconds_;
  const Case* upcoming_ = nullptr;
  std::shared_ptr<Subject> loaded_;  // whose program the driver was given last
};

}  // namespace clv::session
