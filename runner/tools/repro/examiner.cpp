#include "runner/tools/repro/examiner.h"

#include <algorithm>

#include "runner/judge/judge.h"
#include "runner/session/outcomes.h"
#include "runner/session/preparation.h"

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

std::vector<LaunchSpec> specsOf(const Specimen& specimen) {
  return specimen.launch ? std::vector{*specimen.launch} : std::vector<LaunchSpec>{};
}

}  // namespace

Examiner::Examiner(Setting setting)
    : setting_(std::move(setting)),
      target_(setting_.device, 0),
      driver_(setting_.device.library, setting_.device.description.index) {}

void Examiner::probeDevice() {
  const Clock::time_point start = Clock::now();
  device::probeBehaviour(driver_, setting_.device.description.profile, setting_.timeoutSeconds);
  usualSeconds_ = secondsSince(start) / 2;
}

void Examiner::dismissWorkers() {
  driver_.replaceWorker();
  driverIsWarm_ = false;
  planner_ = {};
}

Evidence Examiner::read(Specimen specimen) {
  Evidence evidence{.kernel = setting_.kernel,
                    .request = {setting_.path, specimen.source, specimen.options, target_.profile()},
                    .limits = {.maxGroupSize = target_.profile().maxWorkGroupSize}};
  evidence.specimen = std::move(specimen);
  const Outcome outcome = session::readWithDeviceMacros(
      evidence.request, evidence.reading, planner_, [&](const std::set<std::string>& names) {
        return target_.macros(names, evidence.reading.facts.driverOptions, driver_, setting_.timeoutSeconds);
      });
  frontend::SourceFacts& facts = evidence.reading.facts;
  if (evidence.isValid() &&
      (outcome.verdict != Verdict::Pass ||
       !session::hasKernelsOf(setting_.kernel, evidence.reading, specsOf(evidence.specimen))))
    facts.status = frontend::SourceFacts::Status::Invalid;
  if (evidence.isValid() && !evidence.specimen.isSequence())
    evidence.parameters = planner_.parameters(evidence.request, setting_.kernel);
  return evidence;
}

void Examiner::plan(Evidence& evidence, uint64_t mostSteps) {
  evidence.plan = planner_.plan(evidence.request, {setting_.kernel, evidence.limits, setting_.seed,
                                                   specsOf(evidence.specimen), mostSteps});
}

frontend::Outline Examiner::outline(const Evidence& evidence, frontend::CutKind kind) {
  frontend::OutlineRequest request{evidence.request, setting_.kernel, kind};
  request.source.options = evidence.reading.facts.driverOptions;
  return planner_.outline(request);
}

// The time for the launch's own work is never cut: only that for the driver's overheads is.
double Examiner::secondsFor(const Evidence& evidence, uint64_t steps, Rigour rigour) const {
  const auto limitAt = [&](uint64_t at) {
    return setting_.timeoutSeconds * session::timeoutsFor(evidence.request, evidence.reading, at);
  };
  if (rigour == Rigour::Final) return session::kPatienceOnRetry * limitAt(steps);
  if (rigour == Rigour::Full) return limitAt(steps);
  // Some drivers compile again in the first launch.
  const double usual = std::max({kLeastSeconds, kQuickPatience * usualSeconds_, 2 * buildSeconds_});
  const double overheads = std::min(limitAt(0), usual);
  return overheads + limitAt(steps) - limitAt(0);
}

template <class Request>
device::Answer Examiner::timed(Request request) {
  const Clock::time_point start = Clock::now();
  device::Answer answer = request();
  // A fresh worker has its own allowance for loading the driver, but a slow crash must get its time again.
  if (driverIsWarm_ || !answer.done()) slowestNow_ = std::max(slowestNow_, secondsSince(start));
  driverIsWarm_ = !answer.workerLost();
  return answer;
}

void Examiner::observe(Evidence& evidence, Rigour rigour) {
  const auto replaceDriver = [&] {
    driver_.replaceWorker();
    driverIsWarm_ = false;
  };
  if (rigour != Rigour::Quick) replaceDriver();
  slowestNow_ = buildSeconds_ = 0;
  const Outcome& outcome = evidence.outcome = provoke(evidence, rigour);
  if (rigour == Rigour::Full && outcome.verdict == Verdict::Timeout)
    buildsHang_ = outcome.phase == Phase::Build;
  // The measure sinks slowly, since an easy candidate says little about the next.
  if (outcome.verdict != Verdict::Timeout) usualSeconds_ = std::max(slowestNow_, 0.8 * usualSeconds_);
  const bool mayBeSpoilt = outcome.has(Symptom::StrayWrite) ||
                           (outcome.because<WrongValues>() == nullptr && outcome.verdict != Verdict::Pass &&
                            outcome.verdict != Verdict::BuildError);
  if (mayBeSpoilt) replaceDriver();
}

Outcome Examiner::provoke(Evidence& evidence, Rigour rigour) {
  const planner::Reading& reading = evidence.reading;
  const double seconds =
      secondsFor(evidence, 0, rigour == Rigour::Quick && !buildsHang_ ? Rigour::Full : rigour);
  const Clock::time_point start = Clock::now();
  const device::Answer built =
      timed([&] { return driver_.build(evidence.specimen.source, reading.facts.driverOptions, seconds); });
  buildSeconds_ = secondsSince(start);
  if (!built.done())
    return {session::outcomeOfFailedBuild(built, reading, session::outcomeOf(reading.facts))};
  if (!evidence.isValid()) return {Verdict::Pass};

  const device::Answer created = timed([&] {
    return driver_.limits(session::limitsRequestFor(setting_.kernel, reading, specsOf(evidence.specimen)),
                          seconds);
  });
  if (!created.done()) return {session::outcomeOfFailedCall(created, reading, Phase::CreateKernel)};
  const bool planHolds = allowsAsMuch(evidence.limits, created.reply.limits);
  evidence.limits = created.reply.limits;
  if (!planHolds) plan(evidence);

  for (PlannedTrial& planned : evidence.plan.trials) {
    Outcome outcome = runTrial(evidence, planned, rigour);
    if (outcome.verdict == Verdict::Pass) continue;
    // A launch costs little, and chance seldom gives wrong values twice.
    if (outcome.because<WrongValues>() != nullptr) {
      Outcome again = runTrial(evidence, planned, rigour);
      outcome.flaky = !again.isFault();
      if (again.because<WrongValues>() != nullptr)
        outcome = std::move(again);  // it goes with the memory that is kept
    }
    std::swap(planned, evidence.plan.trials.front());
    evidence.plan.trials.resize(1);
    return outcome;
  }
  return {Verdict::Pass};
}

Outcome Examiner::runTrial(Evidence& evidence, const PlannedTrial& planned, Rigour rigour) {
  device::Answer answer =
      timed([&] { return driver_.run(planned.trial, secondsFor(evidence, planned.steps, rigour)); });
  if (!answer.done()) return {session::outcomeOfFailedCall(answer, evidence.reading, Phase::Launch)};
  evidence.memory = std::move(answer.reply.memory);
  evidence.printed = std::move(answer.standardOutput);
  std::optional<std::string_view> printed;
  if (evidence.reading.facts.usesPrintf) printed = evidence.printed;
  return session::outcomeOf(judge::findWrongValues(planned, evidence.memory, printed));
}

}  // namespace clv::repro
