#include "runner/session/attempts.h"

#include <algorithm>
#include <utility>

#include "reference/plan/directives.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/text.h"
#include "runner/judge/judge.h"
#include "runner/session/outcomes.h"
#include "runner/session/preparation.h"
#include "runner/session/replay.h"
#include "runner/session/trace.h"

namespace clv::session {
namespace {

bool missesRecordedLaunches(const Case& each, const Plan& plan) {
  return each.recorded != nullptr && !each.recorded->inputsHash.empty() &&
         each.recorded->inputsHash != inputsHashOf(plan);
}

// Its limits are unlikely to differ from those of other such kernels.
bool isPlain(const planner::Reading& reading, const std::vector<LaunchSpec>& specs) {
  return !reading.hasLocalVariables && !reading.facts.usesSubGroups && reading.requiredGroupSizes.empty() &&
         kernelsOfSteps(specs).empty();
}

PlanKey planKeyOf(const Subject& subject, const Case& each, const KernelLimits& limits) {
  return {each.kernel, limits, subject.reading.facts.driverOptions, subject.request.deviceMacros,
          subject.request.profile};
}

}  // namespace

template <class Attempt>
Outcome Attempts::guarded(Attempt attempt) {
  try {
    return attempt();
  } catch (const process::Interrupted&) {
    throw;
  } catch (const planner::Failure& failure) {
    return outcomeOf(failure);
  } catch (const std::exception& error) {
    bench_.driver.replaceWorker();
    return {Verdict::Error, Finding{error.what()}};
  }
}

uint64_t Attempts::seedOf(const Case& each) const {
  return each.recorded != nullptr ? each.recorded->seed : bench_.settings.seed;
}

std::optional<Outcome> Attempts::skipForFeature() const {
  const auto missing = firstMissingFeature(unit_.features, bench_.target.profile());
  if (!missing) return std::nullopt;
  return Outcome{Verdict::Skip, Lack{*missing}};
}

bool Attempts::gainsFromSharing() {
  const Outcome probed = guarded([&] {
    const bool gains = bench_.target.gainsFromSharing(bench_.driver, probeSeconds_);
    return Outcome{gains ? Verdict::Pass : Verdict::Skip};
  });
  return probed.verdict != Verdict::Skip;
}

bool Attempts::prepare(const std::shared_ptr<Subject>& subject, const Case& each) {
  const Outcome prepared = guarded([&] {
    foresee(*subject, each);
    return Outcome{build(subject, 1) && !subject->settled ? Verdict::Pass : Verdict::Skip};
  });
  return prepared.verdict == Verdict::Pass;
}

Outcome Attempts::first(const std::shared_ptr<Subject>& subject, const Case& each, const Case* upcoming) {
  upcoming_ = upcoming;
  Outcome outcome = guarded([&] {
    foresee(*subject, each);
    return attempt(subject, each, 1);
  });
  upcoming_ = nullptr;
  return outcome;
}

Outcome Attempts::second(const std::shared_ptr<Subject>& whole, const Case& each) {
  return guarded([&] { return retry(whole, each); });
}

Outcome Attempts::retry(const std::shared_ptr<Subject>& whole, const Case& each) {
  const std::shared_ptr<Subject> alone = each.ownSource != nullptr ? read(*each.ownSource) : whole;
  // A build that failed twice has failed for all of the file's kernels.
  if (!alone->buildFailedOnRetry) {
    bench_.driver.replaceWorker();
    alone->failedBuild.reset();
  }
  Outcome outcome = attempt(alone, each, kPatienceOnRetry);
  alone->buildFailedOnRetry = alone->failedBuild.has_value();
  if (!isDriverFault(outcome.verdict)) return outcome;
  // As with a GPU that takes one process at a time. The driver never saw the kernel.
  if (alone->failedBuild && alone->failedBuild->reply.refusal &&
      alone->failedBuild->reply.refusal->beforeAnyProgram) {
    bench_.driver.replaceWorker();
    outcome.excuse(Excuse::Kind::DeviceUnavailable, Verdict::Error);
  }
  return outcome;
}

std::shared_ptr<Subject> Attempts::read(const std::string& source) {
  auto subject = std::make_shared<Subject>();
  subject->request = {unit_.path, source, unit_.options, bench_.target.profile()};
  if (unit_.problem) return subject;
  subject->reading.facts.driverOptions = unit_.options;
  const Outcome trouble = guarded([&] { return readWithDeviceMacros(*subject); });
  if (trouble.verdict != Verdict::Pass) subject->settled = trouble;
  return subject;
}

Outcome Attempts::readWithDeviceMacros(Subject& subject) {
  if (const std::optional<Outcome> skip = skipForFeature()) {
    subject.reading = bench_.planner.read(subject.request);
    return *skip;
  }
  return session::readWithDeviceMacros(
      subject.request, subject.reading, bench_.planner, [&](const std::set<std::string>& names) {
        if (!names.empty()) loaded_.reset();
        return bench_.target.macros(names, subject.reading.facts.driverOptions, bench_.driver, probeSeconds_);
      });
}

double Attempts::secondsFor(const Subject& subject, uint64_t steps, double patience) const {
  const auto timeouts = [&](uint64_t count) { return timeoutsFor(subject.request, subject.reading, count); };
  return bench_.settings.timeoutSeconds * patience *
         (timeouts(steps) + std::max(0.0, subject.sharedTimeouts - timeouts(0)));
}

bool Attempts::build(const std::shared_ptr<Subject>& subject, double patience) {
  if (subject->failedBuild) return false;
  if (loaded_ == subject && bench_.driver.hasProgram()) return true;
  device::Answer answer = bench_.driver.build(subject->request.source, subject->reading.facts.driverOptions,
                                              secondsFor(*subject, 0, patience));
  loaded_ = subject;
  subject->buildLog = answer.reply.log;
  if (answer.done()) return true;
  if (answer.reply.refusal && answer.reply.refusal->lacksResources) bench_.driver.replaceWorker();
  subject->failedBuild = std::move(answer);
  return false;
}

Outcome Attempts::attempt(const std::shared_ptr<Subject>& subject, const Case& each, double patience) {
  Outcome outcome;
  const bool built = build(subject, patience);
  if (!built) {
    outcome = outcomeOfFailedBuild(*subject->failedBuild, subject->reading, subject->settled);
  } else {
    outcome = subject->settled ? *subject->settled : launchKernel(*subject, each, patience);
  }
  // PoCL compiles in the first launch, so this holds for launches too. For a member, its retry decides.
  if (outcome.verdict == Verdict::Timeout && subject->sharedTimeouts == 0 &&
      bench_.settings.retriesTimeouts && isTooLargeToTime(subject->request, subject->reading)) {
    outcome.excuse(Excuse::Kind::LargeProgram);
  }
  outcome.details.options = text::join(subject->reading.facts.driverOptions, " ");
  outcome.details.buildLog = subject->buildLog;
  if (outcome.isFault())
    outcome.details.traits = frontend::traitsOf(subject->reading.facts.traits, each.kernel);
  outcome.trace.built = built;
  return outcome;
}

Outcome Attempts::launchKernel(const Subject& subject, const Case& each, double patience) {
  const std::string& kernel = each.kernel;
  if (each.recorded != nullptr && !hasKernelsOf(kernel, subject.reading, specsFor(unit_, kernel)))
    return {Verdict::Skip, Finding{"on this device the source has other kernels than the recorded one"}};
  const device::Answer limits = bench_.driver.limits(
      limitsRequestFor(kernel, subject.reading, specsFor(unit_, kernel)), secondsFor(subject, 0, patience));
  if (!limits.done()) {
    bench_.driver.replaceWorker();
    return outcomeOfFailedCall(limits, subject.reading, Phase::CreateKernel);
  }

  if (isPlain(subject.reading, specsFor(unit_, kernel))) bench_.target.notePlainLimits(limits.reply.limits);
  const PlanKey key = planKeyOf(subject, each, limits.reply.limits);
  PlanStore::PlanPointer plan = bench_.plans.find(key);
  if (!plan) plan = std::make_shared<Plan>(findPlan(subject, each, key.limits));
  if (upcoming_ != nullptr) foresee(subject, *upcoming_);
  std::optional<judge::AccuracyMeter> meter;
  if (each.ownSource != nullptr)
    meter = judge::AccuracyMeter::forKernel(*each.ownSource, specsFor(unit_, kernel), subject.reading.floats);
  Outcome outcome = runTrials(subject, *plan, patience, meter);
  if (meter) outcome.accuracy = meter->result();
  for (const PlannedTrial& planned : plan->trials) outcome.trace.trials.push_back(planned.spec);
  outcome.trace.inputsHash = inputsHashOf(*plan);
  // A fault is a fault under any launch, but a pass would say that the recorded ones passed.
  if (!isDriverFault(outcome.verdict) && missesRecordedLaunches(each, *plan)) {
    outcome = {.why = outcome.why, .phase = outcome.phase, .excuses = outcome.excuses};
    outcome.excuse(Excuse::Kind::OtherLaunches);
  }
  if (bench_.keepEveryPlan || isDriverFault(outcome.verdict)) bench_.plans.keep(key, plan);
  return outcome;
}

void Attempts::foresee(const Subject& subject, const Case& each) {
  const std::vector<LaunchSpec> specs = specsFor(unit_, each.kernel);
  if (subject.settled || subject.failedBuild || !isPlain(subject.reading, specs)) return;
  const std::optional<KernelLimits> limits = bench_.target.likelyPlainLimits();
  if (limits && !bench_.plans.find(planKeyOf(subject, each, *limits)))
    bench_.planner.foresee(subject.request, {each.kernel, *limits, seedOf(each), specs});
}

Plan Attempts::findPlan(const Subject& subject, const Case& each, const KernelLimits& limits) {
  planner::PlanRequest request{each.kernel, limits, seedOf(each), specsFor(unit_, each.kernel)};
  Plan plan = bench_.planner.plan(subject.request, request);
  if (!missesRecordedLaunches(each, plan)) return plan;
  // Another device's limits lead the search elsewhere.
  request.specs = each.recorded->trials;
  return bench_.planner.plan(subject.request, request);
}

Outcome Attempts::runTrials(const Subject& subject, const Plan& plan, double patience,
                            std::optional<judge::AccuracyMeter>& meter) {
  Outcome outcome = outcomeOf(plan);
  std::optional<Outcome> skipped;
  Digest outputs;
  for (const PlannedTrial& planned : plan.trials) {
    if (!bench_.driver.hasProgram() && !build(loaded_, patience)) break;  // after a skipped trial
    std::optional<Outcome> trouble = runTrial(subject, planned, patience, outputs, meter);
    if (!trouble) continue;
    trouble->details.launch = planned.spec;
    if (!isDriverFault(trouble->verdict)) {
      skipped = std::move(trouble);
      continue;
    }
    trouble->measures = outcome.measures;
    return *trouble;
  }
  if (!skipped && !plan.trials.empty()) outcome.trace.outputsHash = outputs.take();
  return skipped && outcome.verdict != Verdict::Unsupported ? *skipped : outcome;
}

std::optional<Outcome> Attempts::runTrial(const Subject& subject, const PlannedTrial& planned,
                                          double patience, Digest& outputs,
                                          std::optional<judge::AccuracyMeter>& meter) {
  const device::Answer answer =
      bench_.driver.run(planned.trial, secondsFor(subject, planned.steps, patience));
  if (!answer.done()) {
    bench_.driver.replaceWorker();  // even a refusal can spoil a context
    return outcomeOfFailedCall(answer, subject.reading, Phase::Launch);
  }
  std::optional<std::string_view> printed;
  if (subject.reading.facts.usesPrintf) printed = answer.standardOutput;
  WrongValues wrong = judge::findWrongValues(planned, answer.reply.memory, printed);
  addOutputs(outputs, planned, answer.reply.memory, printed.value_or(""));
  if (meter) meter->add(planned, answer.reply.memory);
  if (wrong.count == 0) return std::nullopt;
  // The other members of a shared program go on in this worker, unless its memory may be damaged.
  if (unit_.members.empty() || wrong.strayWrites > 0) bench_.driver.replaceWorker();
  return Outcome{.verdict = Verdict::Fail,
                 .why = std::move(wrong),
                 .phase = Phase::Launch,
                 .details = {.standardError = answer.standardError}};
}

}  // namespace clv::session
