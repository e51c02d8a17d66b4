#include "runner/session/work_queue.h"

#include <algorithm>
#include <utility>

#include "runner/base/process/interrupt.h"

namespace clv::session {
namespace {

// How much may wait behind an unfinished batch before the other jobs pause: little at first, so that quick
// jobs take no memory for nothing, and more once that batch turns out to be slow.
constexpr size_t kWaitingBytes = 3 << 20, kWaitingBytesPerJob = 256 << 10, kBytesBehindSlowBatch = 512 << 20;
constexpr auto kSlowBatch = std::chrono::seconds(2);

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

void putInOrder(const Batch& batch, std::vector<Record>& records) {
  std::ranges::stable_sort(records, {}, [&](const Record& record) {
    return std::pair(record.result.device, std::ranges::find(batch, record.result.id, &Case::id));
  });
}

}  // namespace

bool WorkQueue::hasRoom() const {
  const bool isSlow = Clock::now() >= lastDelivery_ + kSlowBatch;
  return finished_.waiting().size() < jobs_ ||
         waitingBytes_ < (isSlow ? kBytesBehindSlowBatch : kWaitingBytes + kWaitingBytesPerJob * jobs_);
}

std::optional<WorkQueue::Task> WorkQueue::take() {
  for (std::unique_lock lock(mutex_);; hasChanged_.wait_for(lock, kSlowBatch / 4.0)) {
    process::throwIfInterrupted();
    if (!handedOff_.empty()) {
      Task task = std::move(handedOff_.front());
      handedOff_.pop_front();
      ++runningTasks_;
      return task;
    }
    if (!hasRoom()) continue;
    if (std::optional<Batch> batch = batches_.next()) {
      ++runningTasks_;
      return Task{std::make_shared<Ticket>(Ticket{taken_++, std::move(*batch)})};
    }
    if (runningTasks_ == 0) return std::nullopt;
  }
}

void WorkQueue::handOff(const Task& from, size_t device, Case each) {
  const std::lock_guard lock(mutex_);
  ++from.ticket->openTasks;
  from.ticket->wasSplit = true;
  handedOff_.push_back({from.ticket, device, {std::move(each)}});
  hasChanged_.notify_one();
}

void WorkQueue::finish(const Task& task, std::vector<Record> records) {
  Ticket& ticket = *task.ticket;
  std::unique_lock lock(mutex_);
  std::ranges::move(records, std::back_inserter(ticket.records));
  if (--ticket.openTasks == 0) {
    lock.unlock();
    if (ticket.wasSplit) putInOrder(ticket.batch, ticket.records);
    const size_t bytes = bytesOf(ticket.records);
    std::string fingerprint = fingerprintOf(ticket.batch, ticket.records);
    lock.lock();
    waitingBytes_ += bytes;
    finished_.add(ticket.number, {std::move(ticket.records), std::move(fingerprint), bytes},
                  [&](Finished& next) { deliver(next); });
    if (listener_.onBatchDone) listener_.onBatchDone(programsIn(ticket.batch));
  }
  --runningTasks_;
  hasChanged_.notify_all();
}

void WorkQueue::fail(std::exception_ptr failure) {
  const std::lock_guard lock(mutex_);
  if (!failure_ && !isStopped_) failure_ = std::move(failure);
  process::interrupt();
  hasChanged_.notify_all();
}

bool WorkQueue::close() const {
  if (failure_) std::rethrow_exception(failure_);
  if (isStopped_) process::forgetInterrupt();
  return !isStopped_;
}

void WorkQueue::deliver(Finished& next) {
  waitingBytes_ -= next.bytes;
  lastDelivery_ = Clock::now();
  if (isStopped_ || listener_.onRecords(next.records, next.fingerprint)) return;
  isStopped_ = finished_.next() + 1 < taken_ || batches_.next().has_value();
  if (isStopped_) process::interrupt();
}

}  // namespace clv::session
