#include "runner/session/outcomes.h"

#include "runner/base/text.h"

namespace clv::session {
namespace {

// Some refusals are the driver's right.
Outcome outcomeOfTrouble(const device::Answer& answer, const planner::Reading& reading, Phase phase) {
  Outcome outcome{.why = answer.trouble, .phase = phase};
  if (const Refusal* refusal = answer.refusal()) {
    using enum Excuse::Kind;
    outcome.verdict = phase == Phase::Build ? Verdict::BuildError : Verdict::Fail;
    if (refusal->lacksResources) {
      outcome.excuse(LacksResources);
    } else if (!reading.facts.notPortable.empty()) {
      outcome.excuse(NotPortable, Verdict::Skip, reading.facts.notPortable);
    } else if (!reading.excessiveMemory.empty()) {
      outcome.excuse(NeedsMemory, Verdict::Skip, reading.excessiveMemory);
    }
  } else if (const Overrun* overrun = outcome.because<Overrun>()) {
    outcome.verdict = overrun->limit == Overrun::Limit::Memory ? Verdict::Skip : Verdict::Timeout;
  } else {
    outcome.verdict = Verdict::Crash;
  }
  return outcome;
}

}  // namespace

Outcome outcomeOf(const source::InputProblem& problem) {
  switch (problem.kind) {
    case source::InputProblem::Kind::NotAProgram: return {Verdict::Invalid, Finding{problem.reason}};
    case source::InputProblem::Kind::OverLimit: return {Verdict::Unsupported, Finding{problem.reason}};
    case source::InputProblem::Kind::Unreadable: break;
  }
  return {Verdict::Error, Finding{problem.reason}};
}

Outcome outcomeOf(const planner::Failure& failure) {
  return {.verdict = Verdict::Error,
          .why = Finding{failure.what()},
          .details = {.diagnostic = failure.standardError}};
}

std::optional<Outcome> outcomeOf(const frontend::SourceFacts& facts) {
  using enum frontend::SourceFacts::Status;
  if (facts.status == Valid) return std::nullopt;
  return Outcome{.verdict = facts.status == Invalid ? Verdict::Invalid : Verdict::Skip,
                 .why = Finding{facts.reason, facts.heading},
                 .details = {.diagnostic = facts.diagnostics}};
}

Outcome outcomeOf(const Plan& plan) {
  Outcome outcome{.details = {.diagnostic = plan.diagnostic}};
  if (!plan.reason.empty()) outcome.why = Finding{plan.reason, plan.heading};
  switch (plan.outlook) {
    case Plan::Outlook::Pass: outcome.verdict = Verdict::Pass; break;
    case Plan::Outlook::Skip: outcome.verdict = Verdict::Skip; break;
    case Plan::Outlook::Undefined: outcome.verdict = Verdict::Undefined; break;
    case Plan::Outlook::Undetermined: outcome.verdict = Verdict::Undetermined; break;
    case Plan::Outlook::Unsupported: outcome.verdict = Verdict::Unsupported; break;
  }
  if (!plan.trials.empty()) {
    outcome.measures = {plan.workItems, plan.coverage, plan.checked};
  } else if (outcome.verdict == Verdict::Pass) {
    return {Verdict::Error, Finding{"the reference promised a pass without a launch"}};
  }
  return outcome;
}

Outcome outcomeOf(WrongValues wrong) {
  if (wrong.count == 0) return {Verdict::Pass};
  return {Verdict::Fail, std::move(wrong), Phase::Launch};
}

Outcome outcomeOfFailedBuild(const device::Answer& answer, const planner::Reading& reading,
                             const std::optional<Outcome>& settled) {
  Outcome outcome = outcomeOfTrouble(answer, reading, Phase::Build);
  const bool brokeDown = answer.workerLost() && isDriverFault(outcome.verdict);
  if (settled && !brokeDown) {
    outcome = *settled;
  } else if (settled && settled->verdict == Verdict::Error) {
    // Our own failure is never hidden behind the driver's.
    auto failure = std::make_shared<const Outcome>(std::move(outcome));
    outcome = *settled;
    outcome.driverFailure = std::move(failure);
  }
  outcome.details.buildLog = answer.reply.log;
  outcome.details.standardError = answer.standardError;
  return outcome;
}

Outcome outcomeOfFailedCall(const device::Answer& answer, const planner::Reading& reading, Phase phase) {
  Outcome outcome = outcomeOfTrouble(answer, reading, phase);
  outcome.details.standardError = answer.standardError;
  return outcome;
}

Outcome outcomeOfRetry(const Outcome& first, Outcome second) {
  if (isDriverFault(second.verdict)) return second;
  second.firstAttempt = std::make_shared<const Outcome>(first);
  second.flaky = true;
  second.details = first.details;
  return second;
}

}  // namespace clv::session
