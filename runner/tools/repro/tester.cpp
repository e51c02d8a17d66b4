#include "runner/tools/repro/tester.h"

#include <algorithm>
#include <utility>

#include "runner/base/clock.h"
#include "runner/device/devices.h"

namespace clv::repro {
namespace {

// A quick look waits this many times as long as a request usually takes, and at least this long.
constexpr double kQuickPatience = 4, kLeastSeconds = 0.5;

// Whether a plan that was made for one kernel also suits another.
bool allowsAsMuch(const KernelLimits& planned, const KernelLimits& built) {
  const auto stepHolds = [&](const auto& step) {
    return allowsAsMuch(planned.ofStep(step.first), step.second);
  };
  if (!built.ofSteps.empty()) return std::all_of(built.ofSteps.begin(), built.ofSteps.end(), stepHolds);
  return built.maxGroupSize >= planned.maxGroupSize && built.localMemoryBytes <= planned.localMemoryBytes &&
         built.subGroupSizes == planned.subGroupSizes;
}

}  // namespace

Tester::Tester(Conditions conditions)
    : conditions_(std::move(conditions)),
      target_(conditions_.device, 0),
      session_(target_, planner_, device::driverOf(conditions_.device), conditions_.timeoutSeconds) {}

void Tester::probeDevice() {
  constexpr double kProbes = 2;
  const Clock::time_point start = Clock::now();
  session_.probeDevice();
  usualSeconds_ = secondsSince(start) / kProbes;
}

Evidence Tester::read(Case candidate) {
  Evidence evidence{.prepared = session_.prepare(candidate.program),
                    .limits = {.maxGroupSize = target_.profile().maxWorkGroupSize}};
  evidence.tested = std::move(candidate);
  if (evidence.isValid() && !session::hasKernelsOf(evidence.tested, evidence.prepared.reading))
    evidence.prepared.settled = Outcome{Verdict::Invalid, Finding{"the source lacks the kernel"}};
  if (evidence.isValid() && !evidence.isSequence())
    evidence.parameters = planner_.parameters(evidence.prepared.request, evidence.tested.kernel);
  return evidence;
}

void Tester::plan(Evidence& evidence, uint64_t mostSteps) {
  const Case& tested = evidence.tested;
  evidence.plan =
      planner_.plan(evidence.prepared.request, {tested.kernel, evidence.limits, conditions_.seed,
                                                tested.launches, std::min(mostSteps, search::kUtmostSteps)});
}

frontend::Outline Tester::outline(const Evidence& evidence, frontend::CutKind kind) {
  frontend::OutlineRequest request{evidence.prepared.request, evidence.tested.kernel, kind};
  request.source.options = evidence.prepared.reading.facts.driverOptions;
  return planner_.outline(request);
}

double Tester::usualLimit(const Evidence& evidence, uint64_t steps) const {
  return conditions_.timeoutSeconds * session::timeoutsFor(evidence.prepared, steps);
}

// The time for the launch's own work is never cut: only that for the driver's overheads is.
double Tester::quickSeconds(const Evidence& evidence, Phase phase, uint64_t steps) const {
  const double overheads = usualLimit(evidence, 0);
  if (phase != Phase::Launch && !buildsHang_) return overheads;
  // Some drivers compile again in the first launch.
  const double usual = std::max({kLeastSeconds, kQuickPatience * usualSeconds_, 2 * buildSeconds_});
  return std::min(overheads, usual) + usualLimit(evidence, steps) - overheads;
}

void Tester::observe(Evidence& evidence, Thoroughness thoroughness) {
  slowestNow_ = buildSeconds_ = 0;
  const session::Session::Steps steps = [&](double patience) {
    Outcome first = run(evidence, thoroughness, patience);
    if (!first.isFault() || first.because<WrongValues>() == nullptr) return first;
    // A launch costs little, and chance seldom gives wrong values twice.
    Outcome again = run(evidence, thoroughness, patience);
    if (again.because<WrongValues>() != nullptr) return again;  // it goes with the memory that is kept
    first.flaky = !again.isFault();
    return first;
  };
  if (thoroughness == Thoroughness::Full) session_.dismissDriver();
  evidence.outcome = thoroughness == Thoroughness::Final ? session_.attemptAgain(evidence.outcome, steps)
                                                         : session_.attempt(steps);

  const Outcome& outcome = evidence.outcome;
  if (thoroughness == Thoroughness::Full && outcome.verdict == Verdict::Timeout)
    buildsHang_ = outcome.arisesInBuild();
  // The measure sinks slowly, since an easy candidate says little about the next.
  if (outcome.verdict != Verdict::Timeout) usualSeconds_ = std::max(slowestNow_, 0.8 * usualSeconds_);
}

// After a fault, the plan has only the trial that showed it.
Outcome Tester::run(Evidence& evidence, Thoroughness thoroughness, double patience) {
  const PlannedTrial* last = nullptr;
  session::Hooks hooks{.asksOptimiser = thoroughness != Thoroughness::Quick,
                       .seed = conditions_.seed,
                       .fixedSteps = search::kUtmostSteps};
  hooks.seconds = [&](Phase phase, uint64_t steps) {
    return thoroughness == Thoroughness::Quick ? quickSeconds(evidence, phase, steps)
                                               : patience * usualLimit(evidence, steps);
  };
  hooks.plan = [&](const KernelLimits& limits) -> const Plan& {
    if (!allowsAsMuch(std::exchange(evidence.limits, limits), limits)) plan(evidence);
    return evidence.plan;
  };
  hooks.watch = [&](Phase phase, const PlannedTrial* planned, const device::Answer& answer, double seconds) {
    // A fresh worker has its own allowance for loading the driver, but a slow crash must get its time again.
    if (!answer.wasFirst || !answer.done()) slowestNow_ = std::max(slowestNow_, seconds);
    if (phase == Phase::Build) buildSeconds_ = seconds;
    last = planned;
    if (planned == nullptr || !answer.done()) return;
    evidence.memory = answer.reply.memory;
    evidence.printed = answer.standardOutput;
  };
  Outcome outcome = session_.runCase(evidence.prepared, evidence.tested, hooks);
  if (outcome.isFault() && last != nullptr) evidence.plan.trials = {*last};
  return outcome;
}

}  // namespace clv::repro
