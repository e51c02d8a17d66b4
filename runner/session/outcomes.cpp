#include "runner/session/outcomes.h"

#include "runner/base/text.h"

namespace clv::session {
namespace {

std::string firstErrorOf(const std::string& log) {
  const std::vector<std::string> lines = text::split(log, "\r\n");
  for (const std::string& line : lines) {
    if (text::lowerCase(line).find("error") != std::string::npos) return std::string(text::trimmed(line));
  }
  return lines.empty() ? "" : std::string(text::trimmed(lines.front()));
}

Outcome outcomeOfLostWorker(const device::Answer& answer, const std::string& activity) {
  const std::string when = " while " + activity;
  if (answer.end == device::Answer::End::Crashed) return {Verdict::Crash, answer.how + when};
  if (answer.end == device::Answer::End::TimedOut)
    return {Verdict::Timeout, "no end after " + answer.how + when};
  return {Verdict::Skip, "the driver took more than " + answer.how + when};
}

// Some refusals are the driver's right.
Outcome outcomeOfRefusal(const device::Answer& answer, const planner::Reading& reading, Verdict fault) {
  const std::string error = firstErrorOf(answer.reply.log);
  const std::string refusal = answer.how + (error.empty() ? "" : ": " + error);
  if (answer.reply.refusal->lacksResources) return {Verdict::Skip, "the device lacks resources: " + refusal};
  if (!reading.facts.notPortable.empty())
    return {Verdict::Skip, "not standard OpenCL C (" + reading.facts.notPortable + "); " + refusal};
  if (!reading.excessiveMemory.empty())
    return {Verdict::Skip, "the program needs " + reading.excessiveMemory + "; " + refusal};
  return {fault, refusal};
}

}  // namespace

Outcome outcomeOf(const source::InputProblem& problem) {
  switch (problem.kind) {
    case source::InputProblem::Kind::NotAProgram: return {Verdict::Invalid, problem.reason};
    case source::InputProblem::Kind::OverLimit: return {Verdict::Unsupported, problem.reason};
    case source::InputProblem::Kind::Unreadable: break;
  }
  return {Verdict::Error, problem.reason};
}

Outcome outcomeOf(const planner::Failure& failure) {
  return {
      .verdict = Verdict::Error, .reason = failure.what(), .details = {.diagnostic = failure.standardError}};
}

std::optional<Outcome> outcomeOf(const frontend::SourceFacts& facts) {
  using enum frontend::SourceFacts::Status;
  if (facts.status == Valid) return std::nullopt;
  return Outcome{.verdict = facts.status == Invalid ? Verdict::Invalid : Verdict::Skip,
                 .reason = facts.reason,
                 .details = {.diagnostic = facts.diagnostics}};
}

Outcome outcomeOf(const Plan& plan) {
  Outcome outcome{.reason = plan.reason, .details = {.diagnostic = plan.diagnostic}};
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
    return {Verdict::Error, "the reference promised a pass without a launch"};
  }
  return outcome;
}

Outcome outcomeOfFailedBuild(const device::Answer& answer, const planner::Reading& reading,
                             const std::optional<Outcome>& settled) {
  Outcome outcome = answer.workerLost() ? outcomeOfLostWorker(answer, "building")
                                        : outcomeOfRefusal(answer, reading, Verdict::BuildError);
  const bool brokeDown = answer.workerLost() && isDriverFault(outcome.verdict);
  if (settled && !brokeDown) {
    outcome = *settled;
  } else if (settled && settled->verdict == Verdict::Error) {
    // Our own failure is never hidden behind the driver's.
    const std::string symptom = outcome.reason;
    outcome = *settled;
    outcome.reason += "; the driver failed too: " + symptom;
  }
  outcome.details.buildLog = answer.reply.log;
  outcome.details.standardError = answer.standardError;
  return outcome;
}

Outcome outcomeOfFailedCall(const device::Answer& answer, const planner::Reading& reading,
                            const std::string& activity) {
  Outcome outcome = answer.workerLost() ? outcomeOfLostWorker(answer, activity)
                                        : outcomeOfRefusal(answer, reading, Verdict::Fail);
  outcome.details.standardError = answer.standardError;
  return outcome;
}

Outcome outcomeOfRetry(const Outcome& first, Outcome second) {
  if (isDriverFault(second.verdict)) return second;
  const std::string symptom =
      "the first attempt was a " + std::string(nameOf(first.verdict)) + ": " + first.reason;
  second.reason = second.reason.empty() ? symptom : second.reason + "; " + symptom;
  second.flaky = true;
  second.details = first.details;
  return second;
}

}  // namespace clv::session
