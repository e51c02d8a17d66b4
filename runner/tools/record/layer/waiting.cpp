#include "runner/tools/record/layer/waiting.h"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <list>
#include <mutex>
#include <set>
#include <thread>

namespace clv::record {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Those that the application has made and not yet set.
class UserEvents {
 public:
  static void add(cl_event event) {
    with([&](auto& events) { return events.insert(event).second; });
  }
  static void remove(cl_event event) {
    with([&](auto& events) { return events.erase(event) > 0; });
  }
  static bool any() {
    return with([](auto& events) { return !events.empty(); });
  }

 private:
  template <class Use>
  static bool with(const Use& use) {
    auto& self = lasting<UserEvents>();
    const std::lock_guard lock(self.mutex_);
    return use(self.events_);
  }

  std::mutex mutex_;
  std::set<cl_event> events_;
};

cl_int setUserEventStatus(cl_event event, cl_int status) {
  if (status <= CL_COMPLETE) UserEvents::remove(event);
  return next(event).clSetUserEventStatus(event, status);
}

struct Deferred {
  std::shared_ptr<Capture> capture;
  cl_event gate;              // keeps the launch from crashing the process before it is written
  Clock::time_point opensAt;  // at the latest

  void openGate() {
    if (gate == nullptr) return;
    next(gate).clSetUserEventStatus(gate, CL_COMPLETE);
    next(gate).clReleaseEvent(gate);
    gate = nullptr;
  }
};

// It polls, since drivers differ in when, and under which locks, they call back.
class Finisher {
 public:
  void add(Deferred deferred) {
    const std::lock_guard lock(mutex_);
    // Later than the driver's own handlers, so that it runs before them.
    if (owner_.exchange(getpid()) == 0) std::atexit([] { lasting<Finisher>().stop(); });
    if (!isRunning_) startThread();
    isRunning_ = true;
    arrived_.push_back(std::move(deferred));
  }

  bool hasStopped() const { return hasStopped_; }

 private:
  // It must not take the application's signals.
  void startThread() {
    std::exception_ptr failure;
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    try {
      std::thread([this] {
        while (poll()) std::this_thread::sleep_for(1ms);
      }).detach();
    } catch (const std::system_error&) {
      failure = std::current_exception();
    }
    pthread_sigmask(SIG_SETMASK, &former, nullptr);
    if (failure) std::rethrow_exception(failure);
  }

  // Returns whether any are left.
  bool poll() {
    const std::lock_guard polling(pollMutex_);
    {
      const std::lock_guard lock(mutex_);
      pending_.splice(pending_.end(), arrived_);
      isRunning_ = !pending_.empty();
      if (!isRunning_) return false;
    }
    pending_.remove_if([&](Deferred& deferred) {
      const bool isOver = deferred.capture->tryToFinish() || hasStopped_;
      if (isOver) deferred.capture = nullptr;
      if (isOver || Clock::now() > deferred.opensAt) deferred.openGate();
      return isOver;
    });
    return true;
  }

  // The thread must not call a driver that is being torn down, nor may a launch stay held back.
  void stop() {
    hasStopped_ = true;
    if (owner_ == getpid()) poll();  // a forked child has neither our thread nor the driver's
  }

  std::mutex mutex_, pollMutex_;
  std::list<Deferred> arrived_, pending_;
  bool isRunning_ = false;
  std::atomic<bool> hasStopped_ = false;
  std::atomic<pid_t> owner_ = 0;
};

// Only for a while: a queue that was never flushed, or a kernel that waits for the host, may be in the way.
bool finishSoon(Capture& capture, cl_command_queue queue) {
  next(queue).clFlush(queue);
  const auto deadline = Clock::now() + 2s;
  for (std::chrono::microseconds pause = 20us; !capture.tryToFinish(); pause = std::min(pause * 2, 500us)) {
    if (Clock::now() > deadline) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

}  // namespace

std::vector<cl_event> finishOrDefer(const std::shared_ptr<Capture>& capture, cl_command_queue queue) {
  // The reads are in the queue by now, so any user event that they depend on has been made. In some drivers
  // a flush would wait for it.
  const bool mayFlush = !UserEvents::any();
  if (mayFlush ? finishSoon(*capture, queue) : capture->tryToFinish()) return {};
  auto& finisher = lasting<Finisher>();
  if (finisher.hasStopped()) return {};
  auto* context = infoOf<cl_context>(&Table::clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  cl_event gate = next(queue).clCreateUserEvent(context, nullptr);
  std::vector<cl_event> events{capture->lastRead()};
  if (gate != nullptr) events.push_back(gate);
  for (cl_event event : events) next(event).clRetainEvent(event);
  // Unflushed reads may share a batch with the launch, and then rusticl reports their end only with the
  // batch's.
  finisher.add({capture, gate, mayFlush ? Clock::time_point::max() : Clock::now() + 1s});
  return events;
}

void addUserEventHooks(Table& table) {
  table.clCreateUserEvent = creating<&Table::clCreateUserEvent, UserEvents::add>;
  table.clSetUserEventStatus = setUserEventStatus;
}

}  // namespace clv::record
