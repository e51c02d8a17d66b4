#include "runner/session/pipeline.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "runner/base/process/interrupt.h"
#include "runner/model/wording.h"
#include "runner/session/unit_run.h"

namespace clv::session {
namespace {

// How much may wait behind a slow task before the other jobs pause.
constexpr size_t kWaitingBytes = 3 << 20, kWaitingBytesPerJob = 256 << 10;

// Roughly.
size_t bytesOf(const std::vector<Record>& records) {
  constexpr size_t kOverhead = 256;
  size_t bytes = kOverhead;
  const Program* program = nullptr;
  for (const Record& record : records) {
    const Outcome& outcome = record.result.outcome;
    const Details& details = outcome.details;
    bytes += sizeof record + kOverhead + reasonOf(outcome).size() + details.diagnostic.size() +
             details.buildLog.size() + details.standardError.size();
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

// Hands out tasks, and passes their records on in the same order.
class Queue {
 public:
  struct Ticket {
    uint64_t number;
    Task task;
  };

  Queue(TaskSource& source, const Listener& listener, unsigned jobs)
      : source_(source), listener_(listener), jobs_(jobs) {}

  std::optional<Ticket> take() {
    std::unique_lock lock(mutex_);
    hasRoom_.wait(lock, [&] {
      return failure_ || waiting_.size() < jobs_ ||
             waitingBytes_ < kWaitingBytes + kWaitingBytesPerJob * jobs_;
    });
    process::throwIfInterrupted();
    std::optional<Task> task = source_.next();
    if (!task) return std::nullopt;
    return Ticket{taken_++, std::move(*task)};
  }

  void finish(const Ticket& ticket, std::vector<Record> records) {
    const size_t bytes = bytesOf(records);
    Finished finished{std::move(records), fingerprintOf(ticket.task), bytes};
    const std::lock_guard lock(mutex_);
    waiting_.emplace(ticket.number, std::move(finished));
    waitingBytes_ += bytes;
    while (auto next = waiting_.extract(delivered_)) {
      listener_.onRecords(next.mapped().records, next.mapped().fingerprint);
      waitingBytes_ -= next.mapped().bytes;
      ++delivered_;
      hasRoom_.notify_all();
    }
    if (listener_.onTaskDone) listener_.onTaskDone();
  }

  // Stops every job; the first failure is the one to report.
  void fail(std::exception_ptr failure) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::move(failure);
    process::interrupt();
    hasRoom_.notify_all();
  }

  void rethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Finished {
    std::vector<Record> records;
    std::string fingerprint;
    size_t bytes;
  };

  TaskSource& source_;
  const Listener& listener_;
  unsigned jobs_;
  std::mutex mutex_;
  std::condition_variable hasRoom_;
  uint64_t taken_ = 0, delivered_ = 0;
  std::map<uint64_t, Finished> waiting_;
  size_t waitingBytes_ = 0;
  std::exception_ptr failure_;
};

// One unit at a time, with workers of its own.
class Job {
 public:
  Job(const Settings& settings, std::deque<Target>& targets, std::vector<device::Driver> drivers)
      : settings_(settings), targets_(targets), drivers_(std::move(drivers)), planner_(settings.cache) {}

  void work(Queue& queue, std::optional<Queue::Ticket> ticket) {
    try {
      if (!ticket) ticket = queue.take();
      for (; ticket; ticket = queue.take()) queue.finish(*ticket, runOnEachDevice(ticket->task));
    } catch (...) {
      queue.fail(std::current_exception());
    }
  }

 private:
  std::vector<Record> runOnEachDevice(const Task& task) {
    std::vector<Record> all;
    PlanStore plans;
    for (auto target = targets_.begin(); target != targets_.end(); ++target) {
      const std::vector<size_t>& only = task.devices;
      if (!only.empty() && std::find(only.begin(), only.end(), target->index()) == only.end()) continue;
      if (settings_.noCache) plans = {};
      const bool likeDeviceFollows = std::any_of(target + 1, targets_.end(), [&](const Target& later) {
        return later.profile() == target->profile();
      });
      const Bench bench{settings_, *target, drivers_[target->index()], planner_, plans, likeDeviceFollows};
      for (Record& record : runUnit(task, bench)) all.push_back(std::move(record));
    }
    return all;
  }

  const Settings& settings_;
  std::deque<Target>& targets_;
  std::vector<device::Driver> drivers_;
  planner::Planner planner_;
};

}  // namespace

Pipeline::Pipeline(std::vector<Device> devices, Settings settings)
    : devices_(std::move(devices)), settings_(std::move(settings)), warmDrivers_(newDrivers()) {
  for (size_t i = 0; i < devices_.size(); ++i) {
    try {
      device::probeBehaviour(warmDrivers_[i], devices_[i].description.profile, settings_.timeoutSeconds);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(devices_[i].name + ": " + error.what());
    }
  }
}

std::vector<device::Driver> Pipeline::newDrivers() const {
  std::vector<device::Driver> drivers;
  drivers.reserve(devices_.size());
  for (const Device& device : devices_) drivers.emplace_back(device.library, device.description.index);
  return drivers;
}

void Pipeline::run(TaskSource& source, const Listener& listener) {
  std::deque<Target> targets;
  for (const Device& device : devices_) targets.emplace_back(device, targets.size());
  Queue queue(source, listener, settings_.jobs);
  std::optional<Queue::Ticket> first = queue.take();
  {
    std::vector<std::jthread> others;
    for (unsigned job = 1; job < settings_.jobs; ++job)
      others.emplace_back([&] { Job(settings_, targets, newDrivers()).work(queue, std::nullopt); });
    Job(settings_, targets, std::move(warmDrivers_)).work(queue, std::move(first));
  }
  queue.rethrowFailure();
}

}  // namespace clv::session
