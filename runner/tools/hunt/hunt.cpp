#include "runner/tools/hunt/hunt.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "runner/base/process/interrupt.h"
#include "runner/session/includes.h"
#include "runner/session/partial_run.h"
#include "runner/session/replay.h"
#include "runner/tools/hunt/waits.h"
#include "runner/tools/repro/recorded.h"

namespace clv::hunt {
namespace {

using repro::after;
using repro::Clock;
using repro::secondsSince;
using Records = std::vector<Record>;

// Of the time of all jobs: for shrinking, for shrinking what may have a known cause, and for hangs.
constexpr double kShareForShrinking = 0.5, kShareForRepeats = 0.25, kShareForWaits = 0.2;
// Of the hunt's length, for one fault; and the bounds of that in seconds.
constexpr double kShareForOneFault = 0.4, kLeastShrinkSeconds = 1, kMostShrinkSeconds = 300;
// The shrinker asks the reference one more thing after its time.
constexpr double kShrinkGraceSeconds = 1;

bool timedOut(const Record& record) { return record.result.outcome.verdict == Verdict::Timeout; }

void excuse(Record& record, Excuse::Kind kind, std::string detail = "") {
  record.result.outcome.excuse(kind, Verdict::Skip, std::move(detail));
  record.status = statusOf(record.result.outcome);
}

// What the jobs share.
class Scheduler {
 public:
  struct Work {
    uint64_t number = 0;
    Fault* fault = nullptr;  // to shrink, in place of a unit
    double seconds = 0;      // for that
  };

  Scheduler(const Order& hunted, const std::vector<Device>& all, const FaultFiles& faultFiles,
            const Listener& listener, Findings& findings)
      : order(hunted), devices(all), files(faultFiles), listener_(listener), findings_(findings) {
    findings_.next = order.first;
    const double allowance = kShareForWaits * order.seconds * order.settings.jobs / all.size();
    for (const Device& device : devices) {
      targets.emplace_back(device, targets.size());
      waits.emplace_back(order.settings.timeoutSeconds, allowance, order.probeSeconds);
    }
  }

  double secondsLeft() const { return order.seconds - secondsSince(order.start); }

  // No job ends before all others, since it may have started a reader of the inputs that they share.
  std::optional<Work> take() {
    std::unique_lock lock(mutex_);
    for (;; changed_.wait(lock)) {
      if (failure_ || findings_.interrupted || secondsLeft() <= 0) return std::nullopt;
      std::optional<Work> work = chooseFault();
      if (!work && taken_ < order.count) work = Work{order.first + taken_++};
      if (work) ++busy_;
      if (work || busy_ == 0) return work;
    }
  }

  void finishUnit(uint64_t number, Records records, SkippedForTime skippedForTime) {
    const std::lock_guard lock(mutex_);
    findings_.skippedForTime.unawaited += skippedForTime.unawaited;
    findings_.skippedForTime.unconfirmed += skippedForTime.unconfirmed;
    std::map<size_t, size_t> cases;  // by device
    for (const Record& record : records) {
      const size_t device = record.result.device, index = cases[device]++;
      if (!isDriverFault(record.result.outcome.verdict)) continue;
      const Fault& fault = findings_.faults.add(record, files.folderFor(device, number, index));
      files.writeKernel(fault);
      listener_.onFault(fault);
    }
    waiting_.emplace(number, std::move(records));
    for (; auto next = waiting_.extract(findings_.next); ++findings_.next) listener_.onRecords(next.mapped());
  }

  void finishFault(Fault& fault, const std::optional<repro::Reproducer>& reproducer, Fault::State otherwise) {
    const std::lock_guard lock(mutex_);
    fault.state = otherwise;
    if (!reproducer) return;
    findings_.faults.addShrunk(fault, *reproducer);
    files.writeCauses(findings_.faults.causes());
    listener_.onShrunk(fault);
  }

  void release(const Work& work, double seconds) {
    const std::lock_guard lock(mutex_);
    (work.fault != nullptr ? shrinkSeconds_ : searchSeconds_) += seconds;
    shrinkers_ -= work.fault != nullptr ? 1 : 0;
    --busy_;
    changed_.notify_all();
  }

  // Stops every job; the first failure is the one to report.
  void stop(std::exception_ptr failure) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::move(failure);
    findings_.interrupted = true;
    process::interrupt();
    changed_.notify_all();
  }

  // Once the jobs have ended. Units that were cut short leave gaps.
  void close() {
    for (const auto& [number, records] : waiting_) listener_.onRecords(records);
    files.writeCauses(findings_.faults.causes());
    if (failure_) std::rethrow_exception(failure_);
  }

  const Order& order;
  const std::vector<Device>& devices;
  const FaultFiles& files;
  std::deque<session::Target> targets;
  std::deque<Waits> waits;

 private:
  std::optional<Work> chooseFault() {
    const double seconds = std::min(
        {secondsLeft() - kShrinkGraceSeconds, kShareForOneFault * order.seconds, kMostShrinkSeconds});
    if (!order.shrinks || seconds < kLeastShrinkSeconds) return std::nullopt;
    const double share =
        taken_ == order.count ? 0 : shrinkSeconds_ / (shrinkSeconds_ + searchSeconds_ + 1e-9);
    const bool othersSearch = taken_ == order.count || 2 * shrinkers_ + 1 < std::max(order.settings.jobs, 2U);
    if (share > kShareForShrinking || !othersSearch) return std::nullopt;
    Fault* fault = findings_.faults.nextToShrink(share > kShareForRepeats);
    if (fault == nullptr) return std::nullopt;
    fault->state = Fault::State::Shrinking;
    ++shrinkers_;
    return Work{.fault = fault, .seconds = seconds};
  }

  const Listener& listener_;
  Findings& findings_;
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t taken_ = 0;
  unsigned busy_ = 0, shrinkers_ = 0;
  double searchSeconds_ = 0, shrinkSeconds_ = 0;
  std::map<uint64_t, Records> waiting_;
  std::exception_ptr failure_;
};

// One piece of work at a time, with workers of its own.
class Hunter {
 public:
  Hunter(Scheduler& scheduler, Candidates& candidates)
      : scheduler_(scheduler),
        candidates_(candidates),
        end_(after(scheduler.order.start, scheduler.order.seconds)) {
    for (const Device& device : scheduler.devices)
      drivers_.emplace_back(device.library, device.description.index);
  }

  void work() {
    try {
      while (const std::optional<Scheduler::Work> work = scheduler_.take()) {
        const Clock::time_point start = Clock::now();
        work->fault != nullptr ? shrink(*work->fault, work->seconds) : tryUnit(work->number);
        scheduler_.release(*work, secondsSince(start));
        process::throwIfInterrupted();
      }
    } catch (const process::Interrupted&) {
      scheduler_.stop(nullptr);
    } catch (...) {
      scheduler_.stop(std::current_exception());
    }
  }

 private:
  void tryUnit(uint64_t number) {
    Records all;
    doubts_ = {};
    try {
      const process::Deadline deadline(end_);
      session::Task task{candidates_.unit(number, planner_)};
      if (!task.unit.problem && task.unit.members.empty())
        task.program = std::make_shared<Program>(session::programOf(task.unit));
      session::PlanStore plans;
      for (size_t device = 0; device < drivers_.size(); ++device) {
        for (Record& record : tryOn(device, task, number, plans)) all.push_back(std::move(record));
        process::throwIfInterrupted();
      }
    } catch (const process::Interrupted&) {
      dismissWorkers();
      if (all.empty()) return;
    }
    scheduler_.finishUnit(number, std::move(all), doubts_);
  }

  Records tryOn(size_t device, const session::Task& task, uint64_t number, session::PlanStore& plans) {
    Waits& waits = scheduler_.waits[device];
    session::Settings full = scheduler_.order.settings;
    full.seed = seedOfUnit(full.seed, number);
    session::Settings brief = full;
    brief.timeoutSeconds = waits.brief();
    brief.retriesTimeouts = false;
    const auto look = [&](const session::Settings& settings) {
      session::PartialRun run = session::runUnitUntilInterrupted(
          task, {settings, scheduler_.targets[device], drivers_[device], planner_, plans, true},
          waits.forProbes());
      if (run.wasInterrupted) dismissWorkers();
      return run;
    };
    session::PartialRun first = look(brief);
    Records& records = first.records;
    for (const size_t index : first.unconfirmed) excuseUnconfirmed(records[index]);

    // An id holds nothing that a glob would take for a wildcard.
    for (const Record& record : records) {
      if (timedOut(record)) full.selection.filters.push_back(record.result.id);
    }
    if (std::any_of(records.begin(), records.end(), timedOut)) {
      const Clock::time_point start = Clock::now();
      const double granted = waits.reserve();
      const process::Deadline deadline(std::min(end_, after(start, granted)));
      const bool cannotWait = first.wasInterrupted || granted <= 0;
      session::PartialRun second = cannotWait ? session::PartialRun{.wasInterrupted = true} : look(full);
      replaceTimeouts(records, second);
      const bool wasted = second.wasInterrupted || std::any_of(records.begin(), records.end(), timedOut);
      waits.settle(wasted ? secondsSince(start) : 0);
    }
    if (!records.empty() && records.front().result.outcome.verdict == Verdict::Pass)
      waits.learn(records.front().seconds);
    return std::move(records);
  }

  // With what the look under the full limits made of them. The first cannot tell a hung driver from a slow
  // one.
  void replaceTimeouts(Records& records, const session::PartialRun& second) {
    for (Record& record : records) {
      if (!timedOut(record)) continue;
      const auto later = std::find_if(second.records.begin(), second.records.end(), [&](const Record& other) {
        return other.result.id == record.result.id;
      });
      if (later == second.records.end()) {
        excuse(record, Excuse::Kind::NoTimeToWait);
        ++doubts_.unawaited;
      } else {
        record = *later;
        if (second.unconfirmed.contains(later - second.records.begin())) excuseUnconfirmed(record);
      }
    }
  }

  void excuseUnconfirmed(Record& record) {
    const std::string verdict(nameOf(record.result.outcome.verdict));
    excuse(record, Excuse::Kind::NoTimeToRetry, verdict);
    ++doubts_.unconfirmed;
  }

  void dismissWorkers() {
    for (device::Driver& driver : drivers_) driver.replaceWorker();
    planner_ = {};
  }

  void shrink(Fault& fault, double seconds) {
    // As with a GPU that takes one process at a time.
    drivers_[fault.record.result.device].replaceWorker();
    std::optional<repro::Reproducer> reproducer;
    Fault::State otherwise = Fault::State::NotReproduced;
    try {
      const process::Deadline deadline(after(end_, kShrinkGraceSeconds));
      reproducer = repro::shrinkRecord(fault.record, scheduler_.devices[fault.record.result.device],
                                       scheduler_.order.settings.timeoutSeconds, seconds);
    } catch (const repro::NotReproduced&) {
    } catch (const process::Interrupted&) {
      otherwise = Fault::State::Whole;
    } catch (const std::exception&) {
      otherwise = Fault::State::Whole;  // it stays a fault, and `repro` will say what stops the shrinker
    }
    if (reproducer)
      repro::writeFiles(scheduler_.files.pathOf(fault), *reproducer, repro::piglitTest(*reproducer));
    scheduler_.finishFault(fault, reproducer, otherwise);
  }

  Scheduler& scheduler_;
  Candidates& candidates_;
  const Clock::time_point end_;
  std::vector<device::Driver> drivers_;
  planner::Planner planner_;
  SkippedForTime doubts_;  // in the present unit
};

}  // namespace

void hunt(const Order& order, const std::vector<Device>& devices, Candidates& candidates,
          const FaultFiles& files, const Listener& listener, Findings& findings) {
  Scheduler scheduler(order, devices, files, listener, findings);
  {
    std::vector<std::jthread> others;
    for (unsigned job = 1; job < order.settings.jobs; ++job)
      others.emplace_back([&] { Hunter(scheduler, candidates).work(); });
    Hunter(scheduler, candidates).work();
  }
  scheduler.close();
}

}  // namespace clv::hunt
