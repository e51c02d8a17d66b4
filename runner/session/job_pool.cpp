#include "runner/session/job_pool.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "runner/base/in_order.h"
#include "runner/base/process/interrupt.h"

namespace clv::session {
namespace {

// How much may wait behind a slow batch before the other jobs pause.
constexpr size_t kWaitingBytes = 3 << 20, kWaitingBytesPerJob = 256 << 10;

// Roughly.
size_t bytesOf(const std::vector<Record>& records) {
  constexpr size_t kOverhead = 256;
  size_t bytes = kOverhead;
  const Program* program = nullptr;
  for (const Record& record : records) {
    const Outcome& outcome = record.result.outcome;
    const Details& details = outcome.details;
    bytes += sizeof record + kOverhead + details.diagnostic.size() + details.buildLog.size() +
             details.standardError.size();
    for (const auto* specs : {&record.specs, &outcome.trace.trials}) {
      for (const LaunchSpec& spec : *specs)
        bytes += kOverhead * (1 + spec.arguments.size() + spec.steps.size());
    }
    if (!record.program || std::exchange(program, record.program.get()) == record.program.get()) continue;
    bytes += sizeof *program + program->source.size();
    for (const auto& [path, text] : program->includes) bytes += text.size();
  }
  return bytes;
}

bool isFor(const Batch& batch, const Session& session) {
  const std::optional<Case::Earlier>& earlier = batch.front().earlier;
  return !earlier || earlier->devices.empty() ||
         std::count(earlier->devices.begin(), earlier->devices.end(), session.target().index()) > 0;
}

std::string fingerprintWith(const Batch& batch, const std::vector<Record>& records,
                            IncludedFiles included = {}) {
  for (const Record& record : records) {
    if (record.program && mayIncludeFiles(batch))
      included.insert(record.program->includes.begin(), record.program->includes.end());
  }
  return fingerprintOf(batch, included);
}

// Hands out batches, and passes their records on in the same order.
class Queue {
 public:
  struct Ticket {
    uint64_t number;
    Batch batch;
  };

  Queue(source::Batches& batches, const Listener& listener, unsigned jobs)
      : batches_(batches), listener_(listener), jobs_(jobs) {}

  std::optional<Ticket> take() {
    std::unique_lock lock(mutex_);
    hasRoom_.wait(lock, [&] {
      return failure_ || isStopped_ || finished_.waiting().size() < jobs_ ||
             waitingBytes_ < kWaitingBytes + kWaitingBytesPerJob * jobs_;
    });
    process::throwIfInterrupted();
    std::optional<Batch> batch = batches_.next();
    if (!batch) return std::nullopt;
    return Ticket{taken_++, std::move(*batch)};
  }

  void finish(const Ticket& ticket, std::vector<Record> records) {
    const size_t bytes = bytesOf(records);
    std::string fingerprint = fingerprintWith(ticket.batch, records);
    const std::lock_guard lock(mutex_);
    waitingBytes_ += bytes;
    finished_.add(ticket.number, {std::move(records), std::move(fingerprint), bytes},
                  [&](Finished& next) { deliver(next); });
    if (listener_.onBatchDone) listener_.onBatchDone(programsIn(ticket.batch));
  }

  // Stops every job; the first failure is the one to report.
  void fail(std::exception_ptr failure) {
    const std::lock_guard lock(mutex_);
    if (!failure_ && !isStopped_) failure_ = std::move(failure);
    process::interrupt();
    hasRoom_.notify_all();
  }

  // Once the jobs have ended. False if batches are left.
  bool close() const {
    if (failure_) std::rethrow_exception(failure_);
    if (isStopped_) process::forgetInterrupt();
    return !isStopped_;
  }

 private:
  struct Finished {
    std::vector<Record> records;
    std::string fingerprint;
    size_t bytes;
  };

  void deliver(Finished& next) {
    waitingBytes_ -= next.bytes;
    hasRoom_.notify_all();
    if (isStopped_ || listener_.onRecords(next.records, next.fingerprint)) return;
    isStopped_ = finished_.next() + 1 < taken_ || batches_.next().has_value();
    if (isStopped_) process::interrupt();
  }

  source::Batches& batches_;
  const Listener& listener_;
  unsigned jobs_;
  std::mutex mutex_;
  std::condition_variable hasRoom_;
  uint64_t taken_ = 0;
  InOrder<Finished> finished_;
  size_t waitingBytes_ = 0;
  bool isStopped_ = false;
  std::exception_ptr failure_;
};

std::vector<Record> judgeOnEachDevice(Job& job, const Batch& batch, const Settings& settings) {
  std::vector<Record> all;
  PlanStore plans;
  Policy policy = settings;
  for (auto session = job.sessions.begin(); session != job.sessions.end(); ++session) {
    if (!isFor(batch, *session)) continue;
    if (settings.noCache) plans = {};
    policy.keepsEveryPlan = std::any_of(session + 1, job.sessions.end(), [&](const Session& later) {
      return later.target().profile() == session->target().profile();
    });
    for (Record& record : session->judge(batch, policy, plans)) all.push_back(std::move(record));
  }
  return all;
}

void work(Job& job, const Settings& settings, Queue& queue, std::optional<Queue::Ticket> ticket) {
  try {
    if (!ticket) ticket = queue.take();
    for (; ticket; ticket = queue.take())
      queue.finish(*ticket, judgeOnEachDevice(job, ticket->batch, settings));
  } catch (...) {
    queue.fail(std::current_exception());
  }
}

}  // namespace

JobPool::JobPool(const std::vector<Device>& devices, Settings settings)
    : settings_(std::move(settings)), targets_(targetsOf(devices)), first_(targets_, settings_) {
  for (Session& session : first_.sessions) session.probeDevice();
}

std::string JobPool::fingerprint(const Batch& batch, const EarlierIncludes& earlier) {
  std::vector<Record> records;
  for (Session& session : first_.sessions) {
    if (!mayIncludeFiles(batch) || !isFor(batch, session)) continue;
    for (const Case& each : session.open(batch, settings_.selection).cases)
      records.push_back({.program = each.program});
  }
  return fingerprintWith(batch, records, earlier.reread(batch));
}

bool JobPool::run(source::Batches& batches, const Listener& listener) {
  Queue queue(batches, listener, settings_.jobs);
  std::optional<Queue::Ticket> ticket = queue.take();
  {
    std::vector<std::jthread> others;
    for (unsigned number = 1; number < settings_.jobs; ++number) {
      others.emplace_back([&] {
        Job job(targets_, settings_);
        work(job, settings_, queue, std::nullopt);
      });
    }
    work(first_, settings_, queue, std::move(ticket));
    first_.dismissWorkers();
  }
  return queue.close();
}

}  // namespace clv::session
