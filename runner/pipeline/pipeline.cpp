#include "runner/pipeline/pipeline.h"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "runner/pipeline/unit_run.h"
#include "runner/process/interrupt.h"

namespace clv::pipeline {
namespace {

// Hands out units, and passes their results on in the same order.
class Queue {
 public:
  struct Ticket {
    uint64_t number;
    dataset::WorkUnit unit;
  };

  Queue(dataset::UnitSource& source, const Listener& listener) : source_(source), listener_(listener) {}

  std::optional<Ticket> take() {
    process::throwIfInterrupted();
    const std::lock_guard lock(mutex_);
    std::optional<dataset::WorkUnit> unit = source_.next();
    if (!unit) return std::nullopt;
    return Ticket{taken_++, std::move(*unit)};
  }

  void finish(uint64_t number, std::vector<judge::Result> results) {
    const std::lock_guard lock(mutex_);
    waiting_.emplace(number, std::move(results));
    while (auto next = waiting_.extract(delivered_)) {
      for (const judge::Result& result : next.mapped()) listener_.onResult(result);
      ++delivered_;
    }
    listener_.onUnitDone();
  }

  // Stops every job; the first failure is the one to report.
  void fail(std::exception_ptr failure) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::move(failure);
    process::interrupt();
  }

  void rethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  dataset::UnitSource& source_;
  const Listener& listener_;
  std::mutex mutex_;
  uint64_t taken_ = 0, delivered_ = 0;
  std::map<uint64_t, std::vector<judge::Result>> waiting_;
  std::exception_ptr failure_;
};

// One unit at a time, with workers of its own.
class Job {
 public:
  Job(const Settings& settings, std::deque<Target>& targets, std::vector<device::Driver> drivers)
      : settings_(settings), targets_(targets), drivers_(std::move(drivers)) {}

  void work(Queue& queue, std::optional<Queue::Ticket> ticket) {
    try {
      if (!ticket) ticket = queue.take();
      for (; ticket; ticket = queue.take()) queue.finish(ticket->number, runOnEachDevice(ticket->unit));
    } catch (...) {
      queue.fail(std::current_exception());
    }
  }

 private:
  std::vector<judge::Result> runOnEachDevice(const dataset::WorkUnit& unit) {
    std::vector<judge::Result> all;
    PlanStore plans;
    for (auto target = targets_.begin(); target != targets_.end(); ++target) {
      if (settings_.noCache) plans = {};
      const bool likeDeviceFollows = std::any_of(target + 1, targets_.end(), [&](const Target& later) {
        return later.profile() == target->profile();
      });
      const Bench bench{settings_, *target, drivers_[target->index()], oracle_, plans, likeDeviceFollows};
      for (judge::Result& result : runUnit(unit, bench)) all.push_back(std::move(result));
    }
    return all;
  }

  const Settings& settings_;
  std::deque<Target>& targets_;
  std::vector<device::Driver> drivers_;
  oracle::Oracle oracle_;
};

}  // namespace

Pipeline::Pipeline(std::vector<device::Device> devices, Settings settings)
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
  for (const device::Device& device : devices_)
    drivers.emplace_back(device.library, device.description.index);
  return drivers;
}

void Pipeline::run(dataset::UnitSource& source, const Listener& listener) {
  std::deque<Target> targets;
  for (const device::Device& device : devices_) targets.emplace_back(device, targets.size());
  Queue queue(source, listener);
  std::optional<Queue::Ticket> first = queue.take();
  {
    std::vector<std::jthread> others;
    for (unsigned job = 1; job < settings_.jobs; ++job)
      others.emplace_back([&] { Job(settings_, targets, newDrivers()).work(queue, std::nullopt); });
    Job(settings_, targets, std::move(warmDrivers_)).work(queue, std::move(first));
  }
  queue.rethrowFailure();
}

}  // namespace clv::pipeline
