#include "runner/session/unit_run.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <span>
#include <utility>

#include "reference/plan/directives.h"
#include "runner/base/process/interrupt.h"
#include "runner/session/attempts.h"
#include "runner/session/interference.h"
#include "runner/session/outcomes.h"
#include "runner/session/partial_run.h"
#include "runner/session/preparation.h"
#include "runner/session/replay.h"

namespace clv::session {
namespace {

// One bad member among 32 then costs eleven more builds, of which two fail; halving would fail five times.
constexpr size_t kMembersPerPart = 6;
// Fewer are not worth a probe of the driver.
constexpr size_t kMembersToProbeFor = 4;

// What is left is the path that the file once had.
void hideRestoredPaths(const std::string& root, Outcome& outcome) {
  Details& details = outcome.details;
  std::string none;
  auto* finding = std::get_if<Finding>(&outcome.why);
  for (std::string* text : {finding != nullptr ? &finding->text : &none, &details.options,
                            &details.diagnostic, &details.buildLog}) {
    for (size_t at = text->find(root); at != std::string::npos; at = text->find(root, at))
      text->erase(at, root.size());
  }
}

class UnitRun {
 public:
  // Last, a program that many kernels share is built only once. Members are always retried last.
  enum class Retries : uint8_t { Last, AtOnce };

  UnitRun(const Task& task, const Bench& bench, double probeSeconds, Retries retries)
      : task_(task),
        unit_(task.unit),
        bench_(bench),
        retries_(retries),
        attempts_(task.unit, bench, probeSeconds) {}

  void run() {
    const std::shared_ptr<Subject> whole = unit_.members.empty() ? attempts_.read(unit_.source) : nullptr;
    cases_ = casesOf(task_, whole ? whole->reading.facts.kernelNames : std::vector<std::string>{},
                     bench_.settings.selection);
    stages_.assign(cases_.size(), Stage::Untried);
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
    retryFaults(whole);
  }

  // Also after run() was interrupted.
  PartialRun take() {
    PartialRun partial;
    for (size_t index = 0; index < records_.size(); ++index) {
      if (stages_[index] == Stage::Untried) continue;
      if (stages_[index] == Stage::AwaitsRetry) partial.unconfirmed.insert(partial.records.size());
      Record& record = partial.records.emplace_back(std::move(records_[index]));
      if (task_.restoredFiles) hideRestoredPaths(task_.restoredFiles->path(), record.result.outcome);
      record.status = statusOf(record.result.outcome);
    }
    return partial;
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Indices = std::vector<size_t>;  // of cases
  enum class Stage : uint8_t { Untried, AwaitsRetry, Done };

  void conclude(size_t index, Outcome outcome) {
    records_[index].seconds += takeSeconds();
    ruleOutInterference(outcome);
    const bool isFinal = stages_[index] == Stage::AwaitsRetry || !isDriverFault(outcome.verdict) ||
                         (outcome.verdict == Verdict::Timeout && !bench_.settings.retriesTimeouts);
    stages_[index] = isFinal ? Stage::Done : Stage::AwaitsRetry;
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

  Record recordFor(const Case& each) const {
    Record record{.result = {each.id, unit_.file, each.kernel, bench_.target.index()},
                  .seed = attempts_.seedOf(each),
                  .program = task_.program};
    record.specs = specsFor(unit_, each.kernel);
    if (each.ownSource != nullptr) {
      record.program = std::make_shared<Program>(Program{.path = unit_.path,
                                                         .source = *each.ownSource,
                                                         .options = unit_.options,
                                                         .features = unit_.features,
                                                         .generated = true});
    }
    return record;
  }

  // Why the driver never sees the case.
  std::optional<Outcome> excuseFor(const Case& each) const {
    if (isSkipped(each.id)) return Outcome{Verdict::Skip, LeftOut{}};
    if (each.recorded != nullptr && each.recorded->onlyWhenTimed)
      return Outcome{
          .verdict = Verdict::Skip, .why = Finding{kRepeatWithBench}, .trace = {.onlyWhenTimed = true}};
    if (unit_.problem) return outcomeOf(*unit_.problem);
    // Building a generated kernel for a device that cannot have it would show nothing.
    return each.ownSource != nullptr ? attempts_.skipForFeature() : std::nullopt;
  }

  void attemptCase(const std::shared_ptr<Subject>& subject, std::span<const size_t> remaining) {
    const Case& each = cases_[remaining.front()];
    const Case* upcoming = remaining.size() > 1 ? &cases_[remaining[1]] : nullptr;
    conclude(remaining.front(), attempts_.first(subject, each, upcoming));
  }

  void attemptInTurn(const std::shared_ptr<Subject>& subject, std::span<const size_t> cases) {
    for (; !cases.empty(); cases = cases.subspan(1)) {
      attemptCase(subject, cases);
      if (retries_ == Retries::Last) continue;
      const bool wasBuilt = records_[cases.front()].result.outcome.trace.built.value_or(false);
      retryFaults(subject);
      if (!wasBuilt) continue;
      // A build that failed only in that retry is not to count against the kernels to come.
      subject->failedBuild.reset();
      subject->buildFailedOnRetry = false;
    }
  }

  std::shared_ptr<Subject> readMembers(std::span<const size_t> members) {
    std::string source;
    for (const size_t index : members) source += *cases_[index].ownSource;
    std::shared_ptr<Subject> subject = attempts_.read(source);
    subject->sharedTimeouts = timeoutsFor(subject->request, subject->reading, 0);
    return subject;
  }

  void attemptMembers(std::span<const size_t> members) {
    if (members.size() < kMembersToProbeFor || attempts_.gainsFromSharing()) return attemptTogether(members);
    const double timeouts = readMembers(members)->sharedTimeouts;
    for (size_t i = 0; i < members.size(); ++i) {
      const std::shared_ptr<Subject> own = readMembers(members.subspan(i, 1));
      own->sharedTimeouts = timeouts;
      attemptCase(own, members.subspan(i, 1));
    }
  }

  void attemptTogether(std::span<const size_t> members) {
    if (members.empty()) return;
    const std::shared_ptr<Subject> shared = readMembers(members);
    if (members.size() == 1) return attemptCase(shared, members);
    for (; !members.empty() && attempts_.prepare(shared, cases_[members.front()]);
         members = members.subspan(1)) {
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
      const auto own = shared->settled && driverSurvived ? attempts_.read(*cases_[index].ownSource) : nullptr;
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
      if (stages_[index] != Stage::AwaitsRetry) continue;
      const Outcome first = records_[index].result.outcome;
      Outcome second = attempts_.second(whole, cases_[index]);
      faultCameBack = isDriverFault(second.verdict);
      conclude(index, outcomeOfRetry(first, std::move(second)));
    }
    if (faultCameBack) bench_.driver.replaceWorker();
  }

  const Task& task_;
  const source::WorkUnit& unit_;
  const Bench& bench_;
  Retries retries_;
  Attempts attempts_;
  std::vector<Case> cases_;
  std::vector<Record> records_;  // one for each
  std::vector<Stage> stages_;    // likewise
  Clock::time_point lastReading_ = Clock::now();
};

}  // namespace

std::vector<Record> runUnit(const Task& task, const Bench& bench) {
  UnitRun unit(task, bench, bench.settings.timeoutSeconds, UnitRun::Retries::Last);
  unit.run();
  return unit.take().records;
}

PartialRun runUnitUntilInterrupted(const Task& task, const Bench& bench, double probeSeconds) {
  UnitRun unit(task, bench, probeSeconds, UnitRun::Retries::AtOnce);
  try {
    unit.run();
    return unit.take();
  } catch (const process::Interrupted&) {
    PartialRun partial = unit.take();
    partial.wasInterrupted = true;
    return partial;
  }
}

}  // namespace clv::session
