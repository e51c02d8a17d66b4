#include "runner/session/blame.h"
#include <algorithm>
#include <cstring>
#include "runner/base/text.h"

namespace clv::session {
namespace {

using enum Excuse::Kind;

// Some refusals are the driver's right.
void judgeRefusal(Outcome& outcome, const Refusal& refusal, const planner::Reading& reading) {
  outcome.verdict = outcome.arisesInBuild() ? Verdict::BuildError : Verdict::Fail;
  if (refusal.lacksResources) {
    outcome.excuse(LacksResources);
  } else if (refusal.beforeAnyProgram) {
    outcome.excuse(DeviceUnavailable, Verdict::Error);  // as with a GPU that takes one process at a time
  } else if (!reading.facts.notPortable.empty() && outcome.phase != Phase::Reload) {
    outcome.excuse(NotPortable, Verdict::Skip, reading.facts.notPortable);
  } else if (!reading.excessiveMemory.empty()) {
    outcome.excuse(NeedsMemory, Verdict::Skip, reading.excessiveMemory);
  }
}

Outcome outcomeOfTrouble(const device::Answer& answer, Phase phase, const planner::Reading& reading) {
  Outcome outcome{
      .verdict = Verdict::Crash, .why = answer.trouble, .phase = answer.isOfReload ? Phase::Reload : phase};
  if (const Refusal* refusal = answer.refusal()) {
    judgeRefusal(outcome, *refusal, reading);
  } else if (const Overrun* overrun = outcome.because<Overrun>()) {
    outcome.verdict = overrun->limit == Overrun::Limit::Memory ? Verdict::Skip : Verdict::Timeout;
  } else if (outcome.because<Lack>() != nullptr) {
    outcome.verdict = Verdict::Skip;
  } else if (std::get<Death>(answer.trouble).isFromOutside()) {
    outcome.excuse(Killed, Verdict::Error);
  }
  return outcome;
}

// A driver may refuse a source that was never going to be launched, but it may not break down on one.
Outcome despite(const Outcome& settled, Outcome failedBuild, bool workerLost) {
  if (wasDisturbed(failedBuild)) return failedBuild;
  if (!workerLost || !failedBuild.isFault()) return settled;
  if (settled.verdict != Verdict::Error) return failedBuild;
  // Our own failure is never hidden behind the driver's.
  Outcome ours = settled;
  ours.driverFailure = std::make_shared<const Outcome>(std::move(failedBuild));
  return ours;
}

}  // namespace

Outcome outcomeOf(const planner::Failure& failure) {
  return {.verdict = Verdict::Error,
          .why = Finding{failure.what()},
          .details = {.diagnostic = failure.standardError}};
}

std::optional<Outcome> outcomeOf(const frontend::SourceFacts& facts) {
  using enum frontend::SourceFacts::Status;
  if (facts.status == Valid) return std::nullopt;
  return Outcome{.verdict = facts.status == Invalid       ? Verdict::Invalid
                            : facts.status == Unsupported ? Verdict::Unsupported
                                                          : Verdict::Skip,
                 .why = Finding{facts.reason, facts.heading},
                 .details = {.diagnostic = facts.diagnostics}};
}

std::optional<Outcome> mistakeInDirectives(const Case& given, const frontend::SourceFacts& facts) {
  if (!given.open || facts.status != frontend::SourceFacts::Status::Valid) return std::nullopt;
  const std::vector<std::string>& kernels = facts.kernelNames;
  for (const auto& [name, specs] : given.open->launches) {
    if (name.empty() || !kernelsOfSteps(specs).empty() || std::ranges::count(kernels, name) > 0) continue;
    const auto isAlike = [lower = text::lowerCase(name)](const std::string& kernel) {
      return text::lowerCase(kernel) == lower;
    };
    if (given.open->unspeltKernels.contains(name) || std::ranges::any_of(kernels, isAlike)) {
      return Outcome{Verdict::Error, Finding{"a directive names the kernel " + name +
                                                 ", but the source has " + text::join(kernels, ", "),
                                             "a directive names a kernel that the source lacks"}};
    }
  }
  return std::nullopt;
}

Outcome outcomeOf(const Plan& plan) {
  Outcome outcome{.hazards = plan.hazards, .details = {.diagnostic = plan.diagnostic}};
  if (!plan.reason.empty()) outcome.why = Finding{plan.reason, plan.heading};
  switch (plan.outlook) {
    case Plan::Outlook::Pass: outcome.verdict = Verdict::Pass; break;
    case Plan::Outlook::Skip: outcome.verdict = Verdict::Skip; break;
    case Plan::Outlook::Undefined: outcome.verdict = Verdict::Undefined; break;
    case Plan::Outlook::Undetermined: outcome.verdict = Verdict::Undetermined; break;
    case Plan::Outlook::Unsupported: outcome.verdict = Verdict::Unsupported; break;
  }
  if (!plan.trials.empty()) {
    outcome.measures = {plan.workItems, plan.coverage, plan.checked,       plan.observed,
                        plan.practical, plan.sampled,  plan.recorded.kept, plan.recorded.judged};
  } else if (outcome.verdict == Verdict::Pass) {
    return {Verdict::Error, Finding{"the reference promised a pass without a launch"}};
  }
  return outcome;
}

Outcome outcomeOf(WrongValues wrong) {
  if (wrong.count == 0) return {Verdict::Pass};
  return {Verdict::Fail, std::move(wrong), Phase::Launch};
}

Outcome outcomeOf(const device::Answer& answer, Phase phase, const PreparedProgram& prepared,
                  Assurance assurance) {
  Outcome outcome = outcomeOfTrouble(answer, phase, prepared.reading);
  if (prepared.settled) outcome = despite(*prepared.settled, std::move(outcome), answer.workerLost());
  if (outcome.verdict == Verdict::Timeout && assurance != Assurance::Whole)
    outcome.excuse(assurance == Assurance::None ? LargeLaunch : LongChain);
  if (outcome.isFault() && assurance == Assurance::None)
    outcome.excuse(UnjudgedLaunch, Verdict::Undetermined);
  outcome.details.buildLog = answer.reply.log;
  outcome.details.standardError = answer.standardError;
  return outcome;
}

std::optional<Outcome> regressionIn(const device::Answer& build, const Program& program,
                                    const DeviceDescription& device) {
  const Refusal* refusal = build.refusal();
  const std::optional<Provenance>& then = program.recorded;
  if (refusal == nullptr || refusal->lacksResources || refusal->beforeAnyProgram || !then ||
      then->platform != device.platform || then->driverVersion.empty() ||
      strverscmp(then->driverVersion.c_str(), device.driverVersion.c_str()) >= 0)
    return std::nullopt;
  Outcome outcome{.why = *refusal, .phase = Phase::Build, .details = {.buildLog = build.reply.log}};
  outcome.excuse(BuiltEarlier, Verdict::Warn, then->driverVersion);
  return outcome;
}

bool wasDisturbed(const Outcome& outcome) {
  return outcome.has(Killed) || outcome.has(LostConnection) || outcome.has(DeviceUnavailable) ||
         outcome.has(TightLimit);
}

Outcome outcomeOfRetry(const Outcome& first, Outcome second) {
  if (second.isFaultOrWarning() || second.has(Mistranslated)) return second;
  second.firstAttempt = std::make_shared<const Outcome>(first);
  second.flaky = true;
  second.details = first.details;
  return second;
}

}  // namespace clv::session
