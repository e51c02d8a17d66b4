#include "runner/session/case_run.h"

#include <algorithm>

#include "runner/judge/accuracy.h"
#include "runner/session/trace.h"

namespace clv::session {
namespace {

bool hasEarlierLaunches(const Case& each) { return each.earlier && !each.earlier->inputsHash.empty(); }

bool missesEarlierLaunches(const Case& each, const Plan& plan) {
  return hasEarlierLaunches(each) && each.earlier->inputsHash != plan.inputsHash;
}

// Its limits are unlikely to differ from those of other such kernels.
bool isPlain(const planner::Reading& reading, const Case& each) {
  return !reading.hasLocalVariables && !reading.facts.usesSubGroups && reading.requiredGroupSizes.empty() &&
         kernelsOfSteps(each.launches).empty();
}

PlanKey planKeyOf(const PreparedProgram& prepared, const Case& each, const KernelLimits& limits) {
  return {each.kernel, limits, prepared.reading.facts.driverOptions, prepared.request.deviceMacros,
          prepared.request.profile};
}

Outcome withOtherLaunches(const Outcome& outcome) {
  Outcome other{.why = outcome.why,
                .phase = outcome.phase,
                .excuses = outcome.excuses,
                .details = {.options = outcome.details.options, .buildLog = outcome.details.buildLog},
                .trace = {.built = outcome.trace.built}};
  other.excuse(Excuse::Kind::OtherLaunches);
  return other;
}

}  // namespace

planner::PlanRequest CaseRun::planRequestFor(const Case& each, const KernelLimits& limits) const {
  return {.kernel = each.kernel,
          .limits = limits,
          .seed = seedOf(each),
          .specs = each.launches,
          .mostBytes = planner::kBytesInHand,
          .variesSpecs = true,
          .maySample = true};
}

void CaseRun::foresee(const PreparedProgram& prepared, const Case& each) {
  if (prepared.settled || !isPlain(prepared.reading, each)) return;
  const std::optional<KernelLimits> limits = session_.target().likelyPlainLimits();
  if (limits && !plans_.find(planKeyOf(prepared, each, *limits)))
    session_.planner().foresee(prepared.request, planRequestFor(each, *limits));
}

Plan CaseRun::findPlan(const PreparedProgram& prepared, const Case& each, const KernelLimits& limits) {
  planner::PlanRequest request = planRequestFor(each, limits);
  Plan plan = session_.planner().plan(prepared.request, request);
  if (!missesEarlierLaunches(each, plan)) return plan;
  // Another device's limits lead the search elsewhere.
  request.specs = each.earlier->trials;
  request.variesSpecs = false;
  return session_.planner().plan(prepared.request, request);
}

Outcome CaseRun::run(const PreparedProgram& prepared, const Case& each, const Attempt& attempt) {
  PlanKey key;
  PlanStore::PlanPointer plan;
  std::optional<judge::AccuracyMeter> meter;
  Digest outputs;
  size_t finishedTrials = 0;

  Hooks hooks{.isFinal = attempt.sharedTimeouts == 0 && !policy_.isBrief,
              .asksOptimiser = attempt.patience > 1,
              .seed = seedOf(each)};
  hooks.seconds = [&](Phase /*phase*/, uint64_t steps) {
    const double forSharing = std::max(0.0, attempt.sharedTimeouts - timeoutsFor(prepared));
    return policy_.timeoutSeconds * attempt.patience * (timeoutsFor(prepared, steps) + forSharing);
  };
  hooks.plan = [&](const KernelLimits& limits) -> const Plan& {
    if (isPlain(prepared.reading, each)) session_.target().notePlainLimits(limits);
    key = planKeyOf(prepared, each, limits);
    plan = plans_.find(key);
    if (!plan) plan = std::make_shared<Plan>(findPlan(prepared, each, limits));
    if (attempt.upcoming != nullptr) foresee(prepared, *attempt.upcoming);
    if (each.isGenerated())
      meter = judge::AccuracyMeter::forKernel(each.program->source, each.launches, prepared.reading.floats);
    return *plan;
  };
  hooks.watch = [&](Phase /*phase*/, const PlannedTrial* planned, const device::Answer& answer,
                    double /*seconds*/) {
    if (planned == nullptr || !answer.done()) return;
    ++finishedTrials;
    addOutputs(outputs, *planned, answer.reply.memory,
               prepared.reading.facts.usesPrintf ? answer.standardOutput : "");
    if (meter) meter->add(*planned, answer.reply.memory);
  };
  Outcome outcome = session_.runCase(prepared, each, hooks);

  // On this device it may include a file that was not opened where it was recorded.
  if (outcome.verdict == Verdict::Invalid && each.earlier && each.earlier->wasValid &&
      !prepared.restoredRoot.empty())
    return withOtherLaunches(outcome);
  if (!plan) return outcome;
  if (policy_.keepsEveryPlan || outcome.isFault()) plans_.keep(key, plan);
  // A fault is a fault under any launch, but a pass would say that the recorded ones passed.
  const bool wasWrong = outcome.isFault() || outcome.verdict == Verdict::Warn;
  if (!wasWrong && !wasDisturbed(outcome) && missesEarlierLaunches(each, *plan))
    return withOtherLaunches(outcome);

  if (meter) outcome.accuracy = meter->result();
  for (const PlannedTrial& planned : plan->trials) outcome.trace.trials.push_back(planned.spec);
  outcome.trace.inputsHash = plan->inputsHash;
  if (!wasWrong && finishedTrials > 0 && finishedTrials == plan->trials.size())
    outcome.trace.outputsHash = outputs.take();
  return outcome;
}

}  // namespace clv::session
