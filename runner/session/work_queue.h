// Hands out batches to jobs, and passes their records on in the same order.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "runner/base/clock.h"
#include "runner/base/in_order.h"
#include "runner/session/job_pool.h"

namespace clv::session {

class WorkQueue {
  struct Ticket;

 public:
  // A batch for every device, or one of its cases that was handed off on one device.
  struct Task {
    std::shared_ptr<Ticket> ticket;
    std::optional<size_t> device;
    Batch part;

    const Batch& batch() const { return device ? part : ticket->batch; }
  };

  WorkQueue(source::Batches& batches, const Listener& listener, unsigned jobs)
      : batches_(batches), listener_(listener), jobs_(jobs) {}

  // Nothing once no more can come.
  std::optional<Task> take();
  void handOff(const Task& from, size_t device, Case each);
  void finish(const Task& task, std::vector<Record> records);
  // Stops every job; the first failure is the one to report.
  void fail(std::exception_ptr failure);
  // Once the jobs have ended. False if batches are left.
  bool close() const;

 private:
  struct Ticket {
    uint64_t number = 0;
    Batch batch;
    std::vector<Record> records;
    unsigned openTasks = 1;
    bool wasSplit = false;
  };
  struct Finished {
    std::vector<Record> records;
    std::string fingerprint;
    size_t bytes;
  };

  bool hasRoom() const;
  void deliver(Finished& next);

  source::Batches& batches_;
  const Listener& listener_;
  unsigned jobs_;
  std::mutex mutex_;
  std::condition_variable hasChanged_;
  uint64_t taken_ = 0;
  unsigned runningTasks_ = 0;
  std::deque<Task> handedOff_;
  InOrder<Finished> finished_;
  size_t waitingBytes_ = 0;
  Clock::time_point lastDelivery_ = Clock::now();
  bool isStopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace clv::session
