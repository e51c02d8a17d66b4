// One attempt at one case: read its source, build it, find its plan, and judge its trials.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runner/judge/accuracy.h"
#include "runner/pipeline/cases.h"
#include "runner/pipeline/unit_run.h"
#include "runner/store/digest.h"

namespace clv::pipeline {

// A source, as the reference read it and as the driver took it.
struct Subject {
  frontend::CompileRequest request;
  oracle::Reading reading;
  std::optional<judge::Outcome> settled;  // why none of its kernels will be launched
  std::optional<device::Answer> failedBuild;
  bool buildFailedOnRetry = false;
  std::string buildLog;
  // For the first attempt of a member: the time limit of the program that it could share, in --timeouts.
  double sharedTimeouts = 0;
};

// For the cases of one unit. Whatever goes wrong is an outcome too, save process::Interrupted.
class Attempts {
 public:
  Attempts(const dataset::WorkUnit& unit, const Bench& bench, double probeSeconds)
      : unit_(unit), bench_(bench), probeSeconds_(probeSeconds) {}

  uint64_t seedOf(const Case& each) const;
  std::optional<judge::Outcome> skipForFeature() const;
  bool gainsFromSharing();

  std::shared_ptr<Subject> read(const std::string& source);
  // Builds the subject for the case. False if none of its kernels can be launched.
  bool prepare(const std::shared_ptr<Subject>& subject, const Case& each);
  // `upcoming` is the next case of the same program, or null.
  judge::Outcome first(const std::shared_ptr<Subject>& subject, const Case& each, const Case* upcoming);
  // In a fresh worker, with more patience. A member is built alone, and needs no `whole`.
  judge::Outcome second(const std::shared_ptr<Subject>& whole, const Case& each);

 private:
  template <class Attempt>
  judge::Outcome guarded(Attempt attempt);
  judge::Outcome retry(const std::shared_ptr<Subject>& whole, const Case& each);
  // Gives Pass if the source's kernels can be launched.
  judge::Outcome readWithDeviceMacros(Subject& subject);
  double secondsFor(const Subject& subject, uint64_t steps, double patience) const;
  // Leaves the subject's program in the worker, unless its build fails or has failed.
  bool build(const std::shared_ptr<Subject>& subject, double patience);
  judge::Outcome attempt(const std::shared_ptr<Subject>& subject, const Case& each, double patience);
  judge::Outcome launchKernel(const Subject& subject, const Case& each, double patience);
  // Has the reference work on the case while the driver builds it, or runs the one before.
  void foresee(const Subject& subject, const Case& each);
  launch::Plan findPlan(const Subject& subject, const Case& each, const launch::KernelLimits& limits);
  judge::Outcome runTrials(const Subject& subject, const launch::Plan& plan, double patience,
                           std::optional<judge::AccuracyMeter>& meter);
  // Nothing if the device got it right.
  std::optional<judge::Outcome> runTrial(const Subject& subject, const launch::PlannedTrial& planned,
                                         double patience, store::Digest& outputs,
                                         std::optional<judge::AccuracyMeter>& meter);

  const dataset::WorkUnit& unit_;
  const Bench& bench_;
  double probeSeconds_;
  const Case* upcoming_ = nullptr;
  std::shared_ptr<Subject> loaded_;  // whose program the driver was given last
};

}  // namespace clv::pipeline
