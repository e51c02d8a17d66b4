#include "runner/tools/hunt/hunt.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "runner/base/in_order.h"
#include "runner/base/process/interrupt.h"
#include "runner/session/job.h"
#include "runner/tools/hunt/waits.h"
#include "runner/tools/repro/repro.h"

namespace clv::hunt {
namespace {

using Records = std::vector<Record>;

// Of the time of all jobs: for shrinking, for shrinking what may have a known cause, and for hangs.
constexpr double kShareForShrinking = 0.5, kShareForRepeats = 0.25, kShareForWaits = 0.2;
// Of the hunt's length, for one fault; and the bounds of that in seconds.
constexpr double kShareForOneFault = 0.4, kLeastShrinkSeconds = 1, kMostShrinkSeconds = 300;
// The shrinker asks the reference one more thing after its time.
constexpr double kShrinkGraceSeconds = 1;

bool mayHang(const Record& record) { return record.result.outcome.has(Excuse::Kind::NoTimeToWait); }

// What the jobs share.
class Scheduler {
 public:
  struct Work {
    uint64_t number = 0;
    Fault* fault = nullptr;  // to shrink, in place of a batch
    double seconds = 0;      // for that
  };

  Scheduler(const Request& hunted, const std::vector<Device>& all, const FaultFiles& faultFiles,
            const Listener& listener, Summary& summary)
      : request(hunted),
        devices(all),
        files(faultFiles),
        targets(session::targetsOf(all)),
        listener_(listener),
        summary_(summary),
        finished_(request.first) {
    summary_.next = request.first;
    const double allowance = kShareForWaits * request.seconds * request.settings.jobs / all.size();
    for (size_t i = 0; i < devices.size(); ++i)
      waits.emplace_back(request.settings.timeoutSeconds, allowance, request.probeSeconds);
  }

  double secondsLeft() const { return request.seconds - secondsSince(request.start); }

  // No job ends before all others, since it may have started a reader of the inputs that they share.
  std::optional<Work> take() {
    std::unique_lock lock(mutex_);
    for (;; changed_.wait(lock)) {
      if (failure_ || summary_.interrupted || secondsLeft() <= 0) return std::nullopt;
      std::optional<Work> work = chooseFault();
      if (!work && taken_ < request.count) work = Work{request.first + taken_++};
      if (work) ++busy_;
      if (work || busy_ == 0) return work;
    }
  }

  void finishBatch(uint64_t number, Records records) {
    const std::lock_guard lock(mutex_);
    std::map<size_t, size_t> cases;  // by device
    for (const Record& record : records) {
      const size_t device = record.result.device, index = cases[device]++;
      summary_.skippedForTime.unawaited += mayHang(record) ? 1 : 0;
      summary_.skippedForTime.unconfirmed += record.result.outcome.has(Excuse::Kind::NoTimeToRetry) ? 1 : 0;
      if (!record.result.outcome.isFault()) continue;
      const Fault& fault = summary_.faults.add(record, files.folderFor(device, number, index));
      files.writeKernel(fault);
      listener_.onFault(fault);
    }
    finished_.add(number, std::move(records), listener_.onRecords);
    summary_.next = finished_.next();
  }

  void finishFault(Fault& fault, const std::optional<repro::Reproducer>& reproducer, Fault::State otherwise) {
    const std::lock_guard lock(mutex_);
    fault.state = otherwise;
    if (!reproducer) return;
    summary_.faults.addShrunk(fault, *reproducer);
    files.writeCauses(summary_.faults.causes());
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
    summary_.interrupted = true;
    process::interrupt();
    changed_.notify_all();
  }

  // Once the jobs have ended. Batches that were cut short leave gaps.
  void close() {
    for (const auto& [number, records] : finished_.waiting()) listener_.onRecords(records);
    files.writeCauses(summary_.faults.causes());
    if (failure_) std::rethrow_exception(failure_);
  }

  const Request& request;
  const std::vector<Device>& devices;
  const FaultFiles& files;
  session::Targets targets;
  std::deque<Waits> waits;

 private:
  std::optional<Work> chooseFault() {
    const double seconds = std::min(
        {secondsLeft() - kShrinkGraceSeconds, kShareForOneFault * request.seconds, kMostShrinkSeconds});
    if (!request.shrinks || seconds < kLeastShrinkSeconds) return std::nullopt;
    const double share =
        taken_ == request.count ? 0 : shrinkSeconds_ / (shrinkSeconds_ + searchSeconds_ + 1e-9);
    const bool othersSearch =
        taken_ == request.count || 2 * shrinkers_ + 1 < std::max(request.settings.jobs, 2U);
    if (share > kShareForShrinking || !othersSearch) return std::nullopt;
    Fault* fault = summary_.faults.nextToShrink(share > kShareForRepeats);
    if (fault == nullptr) return std::nullopt;
    fault->state = Fault::State::Shrinking;
    ++shrinkers_;
    return Work{.fault = fault, .seconds = seconds};
  }

  const Listener& listener_;
  Summary& summary_;
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t taken_ = 0;
  unsigned busy_ = 0, shrinkers_ = 0;
  double searchSeconds_ = 0, shrinkSeconds_ = 0;
  InOrder<Records> finished_;
  std::exception_ptr failure_;
};

// One piece of work at a time, with workers of its own.
class Hunter {
 public:
  Hunter(Scheduler& scheduler, Candidates& candidates)
      : scheduler_(scheduler),
        candidates_(candidates),
        end_(after(scheduler.request.start, scheduler.request.seconds)),
        job_(scheduler.targets, scheduler.request.settings) {}

  void work() {
    try {
      while (const std::optional<Scheduler::Work> work = scheduler_.take()) {
        const Clock::time_point start = Clock::now();
        work->fault != nullptr ? shrink(*work->fault, work->seconds) : tryBatch(work->number);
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
  void tryBatch(uint64_t number) {
    Records all;
    try {
      const process::Deadline deadline(end_);
      Batch batch = candidates_.batch(number, job_.planner);
      for (Case& each : batch) each.takeRoute(scheduler_.request.settings.selection.route);
      session::PlanStore plans;
      for (session::Session& session : job_.sessions) {
        for (Record& record : tryOn(session, batch, number, plans)) all.push_back(std::move(record));
        process::throwIfInterrupted();
      }
    } catch (const process::Interrupted&) {
      job_.dismissWorkers();
      if (all.empty()) return;
    }
    scheduler_.finishBatch(number, std::move(all));
  }

  Records tryOn(session::Session& session, const Batch& batch, uint64_t number, session::PlanStore& plans) {
    Waits& waits = scheduler_.waits[session.target().index()];
    session::Policy full = scheduler_.request.settings;
    full.seed = seedOfBatch(full.seed, number);
    full.keepsEveryPlan = true;
    session::Policy brief = full;
    brief.timeoutSeconds = waits.brief();
    brief.isBrief = true;

    auto [records, wasInterrupted] = session.judgeUntilInterrupted(batch, brief, plans);
    // An id holds nothing that a glob would take for a wildcard.
    full.selection.filters.clear();
    for (const Record& record : records) {
      if (mayHang(record)) full.selection.filters.push_back(record.result.id);
    }
    if (!full.selection.filters.empty()) {
      const Clock::time_point start = Clock::now();
      const double granted = waits.reserve();
      const process::Deadline deadline(std::min(end_, after(start, granted)));
      const session::Judgement second = wasInterrupted || granted <= 0
                                            ? session::Judgement{.wasInterrupted = true}
                                            : session.judgeUntilInterrupted(batch, full, plans);
      bool wasted = second.wasInterrupted;
      for (const Record& later : second.records) {
        wasted |= later.result.outcome.verdict == Verdict::Timeout;
        std::replace_if(
            records.begin(), records.end(),
            [&](const Record& first) { return first.result.id == later.result.id; }, later);
      }
      waits.settle(wasted ? secondsSince(start) : 0);
    }
    if (!records.empty() && records.front().result.outcome.verdict == Verdict::Pass)
      waits.learn(records.front().seconds);
    return std::move(records);
  }

  void shrink(Fault& fault, double seconds) {
    // As with a GPU that takes one process at a time.
    job_.sessions[fault.record.result.device].dismissDriver();
    std::optional<repro::Reproducer> reproducer;
    Fault::State otherwise = Fault::State::NotReproduced;
    try {
      const process::Deadline deadline(after(end_, kShrinkGraceSeconds));
      reproducer = repro::shrinkRecord(fault.record, scheduler_.devices[fault.record.result.device],
                                       scheduler_.request.settings.timeoutSeconds, seconds);
    } catch (const repro::NotReproduced&) {
    } catch (const session::HostFault&) {
      throw;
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
  session::Job job_;
};

}  // namespace

void hunt(const Request& request, const std::vector<Device>& devices, Candidates& candidates,
          const FaultFiles& files, const Listener& listener, Summary& summary) {
  Scheduler scheduler(request, devices, files, listener, summary);
  {
    std::vector<std::jthread> others;
    for (unsigned job = 1; job < request.settings.jobs; ++job)
      others.emplace_back([&] { Hunter(scheduler, candidates).work(); });
    Hunter(scheduler, candidates).work();
  }
  scheduler.close();
}

}  // namespace clv::hunt
