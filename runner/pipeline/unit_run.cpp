#include "runner/pipeline/unit_run.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <span>
#include <utility>

#include "runner/judge/accuracy.h"
#include "runner/judge/judge.h"
#include "runner/launch/directives.h"
#include "runner/pipeline/cases.h"
#include "runner/pipeline/interference.h"
#include "runner/pipeline/outcomes.h"
#include "runner/pipeline/preparation.h"
#include "runner/pipeline/replay.h"
#include "runner/pipeline/trace.h"
#include "runner/process/interrupt.h"
#include "runner/text/text.h"

namespace clv::pipeline {
namespace {

using judge::Outcome;
using judge::Verdict;

// One bad member among 32 then costs eleven more builds, of which two fail; halving would fail five times.
constexpr size_t kMembersPerPart = 6;
// Fewer are not worth a probe of the driver.
constexpr size_t kMembersToProbeFor = 4;

// A source, as the reference read it and as the driver took it.
struct Subject {
  frontend::CompileRequest request;
  oracle::Reading reading;
  std::optional<Outcome> settled;  // why none of its kernels will be launched
  std::optional<device::Answer> failedBuild;
  bool buildFailedOnRetry = false;
  std::string buildLog;
  // For the first attempt of a member: the time limit of the program that it could share, in --timeouts.
  double sharedTimeouts = 0;
};

// What is left is the path that the file once had.
void hideRestoredPaths(const std::string& root, Outcome& outcome) {
  judge::Details& details = outcome.details;
  for (std::string* text : {&outcome.reason, &details.options, &details.diagnostic, &details.buildLog}) {
    for (size_t at = text->find(root); at != std::string::npos; at = text->find(root, at))
      text->erase(at, root.size());
  }
}

bool missesRecordedLaunches(const Case& each, const launch::Plan& plan) {
  return each.recorded != nullptr && !each.recorded->inputsHash.empty() &&
         each.recorded->inputsHash != inputsHashOf(plan);
}

// Its limits are unlikely to differ from those of other such kernels.
bool isPlain(const oracle::Reading& reading, const std::vector<launch::LaunchPin>& pins) {
  return !reading.hasLocalVariables && !reading.facts.usesSubGroups && reading.requiredGroupSizes.empty() &&
         launch::kernelsOfSteps(pins).empty();
}

class UnitRun {
 public:
  UnitRun(const Task& task, const Bench& bench) : task_(task), unit_(task.unit), bench_(bench) {}

  std::vector<store::Record> run() {
    const std::shared_ptr<Subject> whole = unit_.members.empty() ? read(unit_.source) : nullptr;
    cases_ = casesOf(task_, whole ? whole->reading.facts.kernelNames : std::vector<std::string>{},
                     bench_.settings.selection);
    Indices open;
    for (size_t i = 0; i < cases_.size(); ++i) {
      records_.push_back(recordFor(cases_[i]));
      if (std::optional<Outcome> excuse = excuseFor(cases_[i])) {
        conclude(i, std::move(*excuse));
      } else {
        open.push_back(i);
      }
    }
    whole ? attemptInTurn(whole, open) : attemptMembers(open);
    // Retries come last, so that a program that many kernels share is built only once.
    retryFaults(whole);
    for (store::Record& record : records_) {
      if (task_.restoredFiles) hideRestoredPaths(task_.restoredFiles->path(), record.result.outcome);
      record.status = store::statusOf(record.result.outcome);
    }
    return std::move(records_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Indices = std::vector<size_t>;  // of cases

  void conclude(size_t index, Outcome outcome) {
    records_[index].seconds += takeSeconds();
    ruleOutInterference(outcome);
    records_[index].result.outcome = std::move(outcome);
  }

  double takeSeconds() {
    const Clock::time_point start = std::exchange(lastReading_, Clock::now());
    return std::chrono::duration<double>(lastReading_ - start).count();
  }

  bool isSkipped(const std::string& id) const {
    for (const RecordedCase& each : task_.recorded) {
      if (each.skipped && each.id == id) return true;
    }
    return bench_.settings.isSkipped && bench_.settings.isSkipped(bench_.target.index(), id);
  }

  uint64_t seedOf(const Case& each) const {
    return each.recorded != nullptr ? each.recorded->seed : bench_.settings.seed;
  }

  store::Record recordFor(const Case& each) const {
    store::Record record{.result = {each.id, unit_.file, each.kernel, bench_.target.index()},
                         .seed = seedOf(each),
                         .program = task_.program};
    for (const launch::LaunchPin& pin : pinsFor(unit_, each.kernel))
      record.pins.push_back(launch::formatPin(pin));
    if (each.ownSource != nullptr) {
      record.program = std::make_shared<store::Program>(store::Program{.path = unit_.path,
                                                                       .source = *each.ownSource,
                                                                       .options = unit_.options,
                                                                       .features = unit_.features,
                                                                       .generated = true});
    }
    return record;
  }

  template <class Attempt>
  Outcome guarded(Attempt attempt) {
    try {
      return attempt();
    } catch (const process::Interrupted&) {
      throw;
    } catch (const oracle::Failure& failure) {
      return outcomeOf(failure);
    } catch (const std::exception& error) {
      bench_.driver.replaceWorker();
      return {Verdict::Error, error.what()};
    }
  }

  std::optional<Outcome> skipForFeature() const {
    const auto missing = launch::firstMissingFeature(unit_.features, bench_.target.profile());
    if (!missing) return std::nullopt;
    return Outcome{Verdict::Skip, "the device lacks " + *missing};
  }

  // Why the driver never sees the case.
  std::optional<Outcome> excuseFor(const Case& each) const {
    if (isSkipped(each.id)) return Outcome{Verdict::Skip, kSkippedOnRequest};
    if (unit_.problem) return outcomeOf(*unit_.problem);
    // Building a generated kernel for a device that cannot have it would show nothing.
    return each.ownSource != nullptr ? skipForFeature() : std::nullopt;
  }

  void attemptCase(const std::shared_ptr<Subject>& subject, std::span<const size_t> remaining) {
    const Case& each = cases_[remaining.front()];
    upcoming_ = remaining.size() > 1 ? &cases_[remaining[1]] : nullptr;
    conclude(remaining.front(), guarded([&] {
               foresee(*subject, each);
               return attempt(subject, each, 1);
             }));
    upcoming_ = nullptr;
  }

  void attemptInTurn(const std::shared_ptr<Subject>& subject, std::span<const size_t> cases) {
    for (; !cases.empty(); cases = cases.subspan(1)) attemptCase(subject, cases);
  }

  std::shared_ptr<Subject> readMembers(std::span<const size_t> members) {
    std::string source;
    for (const size_t index : members) source += *cases_[index].ownSource;
    std::shared_ptr<Subject> subject = read(source);
    subject->sharedTimeouts = timeoutsFor(subject->request, subject->reading, 0);
    return subject;
  }

  void attemptMembers(std::span<const size_t> members) {
    if (members.size() < kMembersToProbeFor || gainsFromSharing()) return attemptTogether(members);
    const double timeouts = readMembers(members)->sharedTimeouts;
    for (size_t i = 0; i < members.size(); ++i) {
      const std::shared_ptr<Subject> own = readMembers(members.subspan(i, 1));
      own->sharedTimeouts = timeouts;
      attemptCase(own, members.subspan(i, 1));
    }
  }

  bool gainsFromSharing() {
    const Outcome probed = guarded([&] {
      const bool gains = bench_.target.gainsFromSharing(bench_.driver, probeSeconds());
      return Outcome{gains ? Verdict::Pass : Verdict::Skip};
    });
    return probed.verdict != Verdict::Skip;
  }

  void attemptTogether(std::span<const size_t> members) {
    if (members.empty()) return;
    const std::shared_ptr<Subject> shared = readMembers(members);
    if (members.size() == 1) return attemptCase(shared, members);
    const auto prepare = [&] {
      foresee(*shared, cases_[members.front()]);
      return Outcome{build(shared, 1) && !shared->settled ? Verdict::Pass : Verdict::Skip};
    };
    for (; !members.empty() && guarded(prepare).verdict == Verdict::Pass; members = members.subspan(1)) {
      attemptCase(shared, members);
      // The memory of all the members excuses no refusal of one.
      if (records_[members.front()].result.outcome.verdict == Verdict::Skip &&
          !shared->reading.excessiveMemory.empty())
        attemptTogether(members.first(1));
    }

    // What is wrong with the shared program may be any member's doing.
    const bool driverSurvived = !shared->failedBuild || !shared->failedBuild->workerLost();
    Indices rest;
    for (const size_t index : members) {
      const auto own = shared->settled && driverSurvived ? read(*cases_[index].ownSource) : nullptr;
      if (own && own->settled && own->settled->verdict == Verdict::Skip) {
        conclude(index, *own->settled);
      } else {
        rest.push_back(index);
      }
    }
    const size_t size = rest.size() < members.size()    ? rest.size()
                        : rest.size() > kMembersPerPart ? kMembersPerPart
                                                        : 1;
    for (size_t first = 0; first < rest.size(); first += size)
      attemptTogether(std::span(rest).subspan(first, std::min(size, rest.size() - first)));
  }

  void retryFaults(const std::shared_ptr<Subject>& whole) {
    bool faultCameBack = false;
    for (size_t index = 0; index < cases_.size(); ++index) {
      const Case& each = cases_[index];
      const Outcome first = records_[index].result.outcome;
      const bool isFinal = first.verdict == Verdict::Timeout && !bench_.settings.retriesTimeouts;
      if (!judge::isDriverFault(first.verdict) || isFinal) continue;
      Outcome second = guarded([&] { return retry(whole, each); });
      faultCameBack = judge::isDriverFault(second.verdict);
      conclude(index, outcomeOfRetry(first, std::move(second)));
    }
    if (faultCameBack) bench_.driver.replaceWorker();
  }

  Outcome retry(const std::shared_ptr<Subject>& whole, const Case& each) {
    const std::shared_ptr<Subject> alone = each.ownSource != nullptr ? read(*each.ownSource) : whole;
    // A build that failed twice has failed for all of the file's kernels.
    if (!alone->buildFailedOnRetry) {
      bench_.driver.replaceWorker();
      alone->failedBuild.reset();
    }
    Outcome outcome = attempt(alone, each, kPatienceOnRetry);
    alone->buildFailedOnRetry = alone->failedBuild.has_value();
    if (!judge::isDriverFault(outcome.verdict)) return outcome;
    // As with a GPU that takes one process at a time. The driver never saw the kernel.
    if (alone->failedBuild && alone->failedBuild->reply.refusal &&
        alone->failedBuild->reply.refusal->beforeAnyProgram) {
      bench_.driver.replaceWorker();
      return {Verdict::Error, "the device cannot be opened again (try --jobs 1): " + outcome.reason};
    }
    return outcome;
  }

  std::shared_ptr<Subject> read(const std::string& source) {
    auto subject = std::make_shared<Subject>();
    subject->request = {unit_.path, source, unit_.options, bench_.target.profile()};
    if (unit_.problem) return subject;
    subject->reading.facts.driverOptions = unit_.options;
    const Outcome trouble = guarded([&] { return readWithDeviceMacros(*subject); });
    if (trouble.verdict != Verdict::Pass) subject->settled = trouble;
    return subject;
  }

  // Gives Pass if the source's kernels can be launched.
  Outcome readWithDeviceMacros(Subject& subject) {
    if (const std::optional<Outcome> skip = skipForFeature()) {
      subject.reading = bench_.oracle.read(subject.request);
      return *skip;
    }
    return pipeline::readWithDeviceMacros(
        subject.request, subject.reading, bench_.oracle, [&](const std::set<std::string>& names) {
          if (!names.empty()) loaded_.reset();
          return bench_.target.macros(names, subject.reading.facts.driverOptions, bench_.driver,
                                      probeSeconds());
        });
  }

  // A probe is asked only once, so the short limit of a first look is not for it.
  double probeSeconds() const {
    return bench_.settings.retriesTimeouts ? bench_.settings.timeoutSeconds : Settings{}.timeoutSeconds;
  }

  double secondsFor(const Subject& subject, uint64_t steps, double patience) const {
    const auto timeouts = [&](uint64_t count) {
      return timeoutsFor(subject.request, subject.reading, count);
    };
    return bench_.settings.timeoutSeconds * patience *
           (timeouts(steps) + std::max(0.0, subject.sharedTimeouts - timeouts(0)));
  }

  // Leaves the subject's program in the worker, unless its build fails or has failed.
  bool build(const std::shared_ptr<Subject>& subject, double patience) {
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

  Outcome attempt(const std::shared_ptr<Subject>& subject, const Case& each, double patience) {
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
      outcome.verdict = Verdict::Skip;
      outcome.reason = "so large a program may need a larger --timeout; " + outcome.reason;
    }
    outcome.details.options = text::join(subject->reading.facts.driverOptions, " ");
    outcome.details.buildLog = subject->buildLog;
    outcome.trace.built = built;
    return outcome;
  }

  Outcome launchKernel(const Subject& subject, const Case& each, double patience) {
    const std::string& kernel = each.kernel;
    if (each.recorded != nullptr && !hasKernelsOf(kernel, subject.reading, pinsFor(unit_, kernel)))
      return {Verdict::Skip, "on this device the source has other kernels than the recorded one"};
    const device::Answer limits = bench_.driver.limits(
        limitsRequestFor(kernel, subject.reading, pinsFor(unit_, kernel)), secondsFor(subject, 0, patience));
    if (!limits.done()) {
      bench_.driver.replaceWorker();
      return outcomeOfFailedCall(limits, subject.reading, "creating the kernel");
    }

    if (isPlain(subject.reading, pinsFor(unit_, kernel))) bench_.target.notePlainLimits(limits.reply.limits);
    const PlanKey key = planKeyOf(subject, each, limits.reply.limits);
    PlanStore::PlanPointer plan = bench_.plans.find(key);
    if (!plan) plan = std::make_shared<launch::Plan>(findPlan(subject, each, key.limits));
    if (upcoming_ != nullptr) foresee(subject, *upcoming_);
    std::optional<judge::AccuracyMeter> meter;
    if (each.ownSource != nullptr)
      meter =
          judge::AccuracyMeter::forKernel(*each.ownSource, pinsFor(unit_, kernel), subject.reading.floats);
    Outcome outcome = runTrials(subject, *plan, patience, meter);
    if (meter) outcome.accuracy = meter->result();
    for (const launch::PlannedTrial& planned : plan->trials)
      outcome.trace.trials.push_back(planned.description);
    outcome.trace.inputsHash = inputsHashOf(*plan);
    // A fault is a fault under any launch, but a pass would say that the recorded ones passed.
    if (!judge::isDriverFault(outcome.verdict) && missesRecordedLaunches(each, *plan)) {
      const std::string why = outcome.reason.empty() ? "" : ": " + outcome.reason;
      outcome = {Verdict::Skip, "the recorded launches cannot be repeated on this device" + why};
    }
    if (bench_.keepEveryPlan || judge::isDriverFault(outcome.verdict)) bench_.plans.keep(key, plan);
    return outcome;
  }

  static PlanKey planKeyOf(const Subject& subject, const Case& each, const launch::KernelLimits& limits) {
    return {each.kernel, limits, subject.reading.facts.driverOptions, subject.request.deviceMacros,
            subject.request.profile};
  }

  // Has the reference work on the case while the driver builds it, or runs the one before.
  void foresee(const Subject& subject, const Case& each) {
    const std::vector<launch::LaunchPin> pins = pinsFor(unit_, each.kernel);
    if (subject.settled || subject.failedBuild || !isPlain(subject.reading, pins)) return;
    const std::optional<launch::KernelLimits> limits = bench_.target.likelyPlainLimits();
    if (limits && !bench_.plans.find(planKeyOf(subject, each, *limits)))
      bench_.oracle.foresee(subject.request, {each.kernel, *limits, seedOf(each), pins});
  }

  launch::Plan findPlan(const Subject& subject, const Case& each, const launch::KernelLimits& limits) {
    oracle::PlanRequest request{each.kernel, limits, seedOf(each), pinsFor(unit_, each.kernel)};
    launch::Plan plan = bench_.oracle.plan(subject.request, request);
    if (!missesRecordedLaunches(each, plan)) return plan;
    // Another device's limits lead the search elsewhere.
    request.pins = parsePins(each.recorded->trials);
    return bench_.oracle.plan(subject.request, request);
  }

  Outcome runTrials(const Subject& subject, const launch::Plan& plan, double patience,
                    std::optional<judge::AccuracyMeter>& meter) {
    Outcome outcome = outcomeOf(plan);
    std::optional<Outcome> skipped;
    store::Digest outputs;
    for (const launch::PlannedTrial& planned : plan.trials) {
      if (!bench_.driver.hasProgram() && !build(loaded_, patience)) break;  // after a skipped trial
      std::optional<Outcome> trouble = runTrial(subject, planned, patience, outputs, meter);
      if (!trouble) continue;
      trouble->details.launch = planned.description;
      if (!judge::isDriverFault(trouble->verdict)) {
        skipped = std::move(trouble);
        continue;
      }
      trouble->measures = outcome.measures;
      return *trouble;
    }
    if (!skipped && !plan.trials.empty()) outcome.trace.outputsHash = outputs.take();
    return skipped && outcome.verdict != Verdict::Unsupported ? *skipped : outcome;
  }

  // Nothing if the device got it right.
  std::optional<Outcome> runTrial(const Subject& subject, const launch::PlannedTrial& planned,
                                  double patience, store::Digest& outputs,
                                  std::optional<judge::AccuracyMeter>& meter) {
    const device::Answer answer =
        bench_.driver.run(planned.trial, secondsFor(subject, planned.steps, patience));
    if (!answer.done()) {
      bench_.driver.replaceWorker();  // even a refusal can spoil a context
      return outcomeOfFailedCall(answer, subject.reading, "running a launch");
    }
    std::optional<std::string_view> printed;
    if (subject.reading.facts.usesPrintf) printed = answer.standardOutput;
    judge::Mismatches wrong = judge::findMismatches(planned, answer.reply.memory, printed);
    addOutputs(outputs, planned, answer.reply.memory, printed.value_or(""));
    if (meter) meter->add(planned, answer.reply.memory);
    if (wrong.count == 0) return std::nullopt;
    // The other members of a shared program go on in this worker, unless its memory may be damaged.
    if (unit_.members.empty() || wrong.strayWrites > 0) bench_.driver.replaceWorker();
    return Outcome{.verdict = Verdict::Fail,
                   .reason = wrong.summary(),
                   .details = {.mismatches = wrong.first, .standardError = answer.standardError}};
  }

  const Task& task_;
  const dataset::WorkUnit& unit_;
  const Bench& bench_;
  std::vector<Case> cases_;
  std::vector<store::Record> records_;  // one for each
  const Case* upcoming_ = nullptr;      // the next in the program at hand
  Clock::time_point lastReading_ = Clock::now();
  std::shared_ptr<Subject> loaded_;  // whose program the driver was given last
};

}  // namespace

std::vector<store::Record> runUnit(const Task& task, const Bench& bench) {
  return UnitRun(task, bench).run();
}

}  // namespace clv::pipeline
