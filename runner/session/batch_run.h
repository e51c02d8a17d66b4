// The order in which a session goes through one batch: which cases share a build, and when faults are tried
// again.
//
// A user's file is always built alone, as written. Generated cases share a program, or are fused into one
// kernel (fusion.h), where a probe shows that this saves time. A shared program that does not build is split,
// and a fault is always confirmed alone. A wrong value or a build error that the baseline lists is retried in
// the same worker, and a listed hang not at all.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runner/base/clock.h"
#include "runner/session/case_run.h"

namespace clv::session {

class BatchRun {
 public:
  // Last, a program that many kernels share is built only once. Generated cases are always retried last.
  enum class Retries : uint8_t { Last, AtOnce };

  BatchRun(Session& session, const Policy& policy, PlanStore& plans, Retries retries)
      : session_(session), policy_(policy), cases_(session, policy, plans), retries_(retries) {}

  void judge(const Batch& batch);
  // Also after judge() was interrupted.
  std::vector<Record> takeRecords();

 private:
  enum class Stage : uint8_t { Untried, AwaitsRetry, Done };

  struct Slot {
    Case each;
    Stage stage = Stage::Untried;
    Outcome outcome;
    double seconds = 0;
  };
  using Slots = std::span<Slot* const>;

  // A program, and what came of building it.
  struct Build {
    PreparedProgram prepared;
    // For a first attempt at generated cases: the time limit of the program that they could share, in
    // --timeouts.
    double sharedTimeouts = 0;
    std::optional<Outcome> failure;
    bool failedOnRetry = false;
  };

  // Why the driver never sees the case, if it does not.
  std::optional<Outcome> settledOutcomeOf(const Case& each) const;
  void conclude(Slot& slot, Outcome outcome);
  bool isKnown(const Slot& slot, Verdict fault) const;

  Outcome firstOutcomeOf(Build& build, Slots remaining);
  void attemptFirst(Build& build, Slots remaining);
  void attemptInTurn(Build& build, Slots slots);
  Build shareProgram(Slots slots);
  bool builds(Build& shared, const Case& next);
  void attemptGenerated(Slots all);
  void attemptSharing(Slots slots);
  void attemptTogether(Slots slots);
  // At any trouble but a wrong value, the rest go on unfused.
  void attemptFused(Slots slots);
  // Those that wait behind a hang go to other jobs, if there are any.
  bool handsOff(Slots slots);

  // `whole` is null for generated cases, each of which is built alone.
  void retryFaults(Build* whole);
  bool keepsWorker(const Slot& slot, const Outcome& outcome) const;
  Outcome retry(const Slot& slot, Build& build);

  Session& session_;
  const Policy& policy_;
  CaseRun cases_;
  Retries retries_;
  std::vector<Slot> slots_;
  bool hasHung_ = false;
  Clock::time_point lastReading_ = Clock::now();
};

}  // namespace clv::session
