#include "runner/pipeline/unit_run.h"

#include <memory>

#include "runner/judge/judge.h"
#include "runner/launch/directives.h"
#include "runner/pipeline/cases.h"
#include "runner/pipeline/outcomes.h"
#include "runner/process/interrupt.h"
#include "runner/text/text.h"

namespace clv::pipeline {
namespace {

using judge::Outcome;
using judge::Verdict;

// Each of these adds one more --timeout to a limit.
constexpr double kSourceBytesPerTimeout = 50e3, kInstructionsPerTimeout = 10e3, kStepsPerTimeout = 2e6;
// NVIDIA's compiler takes a time that grows with the square of a kernel's math calls, counted by lanes.
constexpr double kSquaredMathLanesPerTimeout = 48 * 48;
// A sound compiler may need hours for a program beyond this, so it cannot be told from a hung one.
constexpr double kMostTimeoutsForSize = 4;
// A slow driver is not to be taken for a hung one.
constexpr double kPatienceOnRetry = 2;
// Each round can uncover macros that the last one's conditions hid.
constexpr int kMacroRounds = 16;

// A source, as the reference read it and as the driver took it.
struct Subject {
  frontend::CompileRequest request;
  oracle::Reading reading;
  std::optional<Outcome> settled;  // why none of its kernels will be launched
  std::optional<device::Answer> failedBuild;
  bool buildFailedOnRetry = false;
  std::string buildLog;
};

double timeoutsForSize(const Subject& subject) {
  return std::max(static_cast<double>(subject.request.source.size()) / kSourceBytesPerTimeout,
                  static_cast<double>(subject.reading.instructions) / kInstructionsPerTimeout) +
         static_cast<double>(subject.reading.squaredMathLanes) / kSquaredMathLanesPerTimeout;
}

class UnitRun {
 public:
  UnitRun(const dataset::WorkUnit& unit, const Bench& bench) : unit_(unit), bench_(bench) {}

  std::vector<judge::Result> run() {
    const std::shared_ptr<Subject> whole = read(unit_.source);
    const std::vector<Case> cases =
        casesOf(unit_, whole->reading.facts.kernelNames, bench_.settings.selection);
    std::vector<judge::Result> results;
    results.reserve(cases.size());
    for (const Case& each : cases) {
      Outcome outcome = guarded([&] { return firstAttempt(whole, each); });
      results.push_back({each.id, unit_.file, each.kernel, bench_.target.index(), std::move(outcome)});
    }
    // Retries come last, so that a program that many kernels share is built only once.
    for (size_t i = 0; i < cases.size(); ++i) {
      Outcome& outcome = results[i].outcome;
      if (!judge::isDriverFault(outcome.verdict)) continue;
      outcome = outcomeOfRetry(outcome, guarded([&] { return retry(whole, cases[i]); }));
    }
    return results;
  }

 private:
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

  Outcome firstAttempt(const std::shared_ptr<Subject>& whole, const Case& each) {
    if (unit_.problem) return outcomeOf(*unit_.problem);
    // Building a generated kernel for a device that cannot have it would show nothing.
    if (const auto skip = each.ownSource != nullptr ? skipForFeature() : std::nullopt) return *skip;
    if (each.ownSource == nullptr || (build(whole, 1) && !whole->settled))
      return attempt(whole, each.kernel, 1);

    // What is wrong with the shared program may be another member's doing.
    const std::shared_ptr<Subject> own = read(*each.ownSource);
    const bool driverSurvived = !whole->failedBuild || !whole->failedBuild->workerLost();
    if (driverSurvived && own->settled && own->settled->verdict == Verdict::Skip) return *own->settled;
    return attempt(own, each.kernel, 1);
  }

  Outcome retry(const std::shared_ptr<Subject>& whole, const Case& each) {
    const std::shared_ptr<Subject> alone = each.ownSource != nullptr ? read(*each.ownSource) : whole;
    // A build that failed twice has failed for all of the file's kernels.
    if (!alone->buildFailedOnRetry) {
      bench_.driver.replaceWorker();
      alone->failedBuild.reset();
    }
    Outcome outcome = attempt(alone, each.kernel, kPatienceOnRetry);
    alone->buildFailedOnRetry = alone->failedBuild.has_value();
    if (judge::isDriverFault(outcome.verdict)) bench_.driver.replaceWorker();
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
    const frontend::SourceFacts& facts = subject.reading.facts;
    frontend::MacroValues& macros = subject.request.deviceMacros;
    for (int round = 0; round < kMacroRounds; ++round) {
      subject.reading = bench_.oracle.read(subject.request);
      if (const std::optional<Outcome> skip = skipForFeature()) return *skip;
      std::set<std::string> names = facts.macrosToProbe;
      for (const auto& [name, value] : macros) names.insert(name);
      if (!names.empty()) loaded_.reset();
      const std::optional<frontend::MacroValues> probed =
          bench_.target.macros(names, facts.driverOptions, bench_.driver, bench_.settings.timeoutSeconds);
      if (!probed) {
        return outcomeOf(facts).value_or(
            Outcome{Verdict::Skip, "the driver could not be asked for its macros: " +
                                       text::join({names.begin(), names.end()}, " ")});
      }
      if (*probed == macros) return outcomeOf(facts).value_or(Outcome{Verdict::Pass});
      macros = *probed;
    }
    return {Verdict::Unsupported, "the source keeps asking for further macros of the device"};
  }

  double secondsFor(const Subject& subject, uint64_t steps, double patience) const {
    return bench_.settings.timeoutSeconds * patience *
           (1 + std::min(timeoutsForSize(subject), kMostTimeoutsForSize) +
            static_cast<double>(steps) / kStepsPerTimeout);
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

  Outcome attempt(const std::shared_ptr<Subject>& subject, const std::string& kernel, double patience) {
    Outcome outcome;
    if (!build(subject, patience)) {
      outcome = outcomeOfFailedBuild(*subject->failedBuild, subject->reading, subject->settled);
    } else {
      outcome = subject->settled ? *subject->settled : launchKernel(*subject, kernel, patience);
    }
    // PoCL compiles in the first launch, so this holds for launches too. A shared program is tried again in
    // parts.
    const bool shared = !unit_.members.empty() && subject->request.source == unit_.source;
    if (outcome.verdict == Verdict::Timeout && !shared && timeoutsForSize(*subject) > kMostTimeoutsForSize) {
      outcome.verdict = Verdict::Skip;
      outcome.reason = "so large a program may need a larger --timeout; " + outcome.reason;
    }
    outcome.details.options = text::join(subject->reading.facts.driverOptions, " ");
    outcome.details.buildLog = subject->buildLog;
    return outcome;
  }

  std::vector<uint64_t> groupSizesToAskAbout(const Subject& subject, const std::string& kernel) const {
    if (!subject.reading.facts.usesSubGroups) return {};
    std::vector<uint64_t> sizes{1, 2, 4, 8, 16, 20, 32, 48, 64, 128, 256};
    const std::vector<uint64_t>& required = subject.reading.requiredGroupSizes;
    sizes.insert(sizes.end(), required.begin(), required.end());
    for (const launch::LaunchPin& pin : pinsFor(unit_, kernel)) {
      if (!pin.local.empty()) sizes.push_back(pin.local[0]);
    }
    return sizes;
  }

  Outcome launchKernel(const Subject& subject, const std::string& kernel, double patience) {
    const device::Answer limits = bench_.driver.limits({kernel, groupSizesToAskAbout(subject, kernel)},
                                                       secondsFor(subject, 0, patience));
    if (!limits.done()) {
      bench_.driver.replaceWorker();
      return outcomeOfFailedCall(limits, subject.reading, "creating the kernel");
    }

    const PlanKey key{kernel, limits.reply.limits, subject.reading.facts.driverOptions,
                      subject.request.deviceMacros, subject.request.profile};
    PlanStore::PlanPointer plan = bench_.plans.find(key);
    if (!plan) {
      plan = std::make_shared<launch::Plan>(bench_.oracle.plan(
          subject.request, {kernel, key.limits, bench_.settings.seed, pinsFor(unit_, kernel)}));
    }
    Outcome outcome = runTrials(subject, *plan, patience);
    if (bench_.keepEveryPlan || judge::isDriverFault(outcome.verdict)) bench_.plans.keep(key, plan);
    return outcome;
  }

  Outcome runTrials(const Subject& subject, const launch::Plan& plan, double patience) {
    Outcome outcome = outcomeOf(plan);
    std::optional<Outcome> skipped;
    for (const launch::PlannedTrial& planned : plan.trials) {
      if (!bench_.driver.hasProgram() && !build(loaded_, patience)) break;  // after a skipped trial
      std::optional<Outcome> trouble = runTrial(subject, planned, patience);
      if (!trouble) continue;
      trouble->details.launch = planned.description;
      if (!judge::isDriverFault(trouble->verdict)) {
        skipped = std::move(trouble);
        continue;
      }
      trouble->measures = outcome.measures;
      return *trouble;
    }
    return skipped && outcome.verdict != Verdict::Unsupported ? *skipped : outcome;
  }

  // Nothing if the device got it right.
  std::optional<Outcome> runTrial(const Subject& subject, const launch::PlannedTrial& planned,
                                  double patience) {
    const device::Answer answer =
        bench_.driver.run(planned.trial, secondsFor(subject, planned.steps, patience));
    if (!answer.done()) {
      bench_.driver.replaceWorker();  // even a refusal can spoil a context
      return outcomeOfFailedCall(answer, subject.reading, "running a launch");
    }
    std::optional<std::string_view> printed;
    if (subject.reading.facts.usesPrintf) printed = answer.standardOutput;
    judge::Mismatches wrong = judge::findMismatches(planned, answer.reply.memory, printed);
    if (wrong.count == 0) return std::nullopt;
    // The other members of a shared program go on in this worker, unless its memory may be damaged.
    if (unit_.members.empty() || wrong.strayWrites > 0) bench_.driver.replaceWorker();
    return Outcome{.verdict = Verdict::Fail,
                   .reason = wrong.summary(),
                   .details = {.mismatches = wrong.first, .standardError = answer.standardError}};
  }

  const dataset::WorkUnit& unit_;
  const Bench& bench_;
  std::shared_ptr<Subject> loaded_;  // whose program the driver was given last
};

}  // namespace

std::vector<judge::Result> runUnit(const dataset::WorkUnit& unit, const Bench& bench) {
  return UnitRun(unit, bench).run();
}

}  // namespace clv::pipeline
