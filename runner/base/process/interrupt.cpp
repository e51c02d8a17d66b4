#include "runner/base/process/interrupt.h"

#include <atomic>
#include <csignal>
#include <thread>
#include <utility>

namespace clv::process {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<int> caughtSignal = 0;
thread_local Deadline::Time deadline = Deadline::Time::max();

void onSignal(int signal) {
  caughtSignal = signal;
  interrupted = true;
}

}  // namespace

Deadline::Deadline(Time time) : outer_(std::exchange(deadline, time)) {}
Deadline::~Deadline() { deadline = outer_; }

void catchInterrupts() {
  for (int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as under nohup
    action.sa_handler = onSignal;
    action.sa_flags = SA_RESETHAND | SA_RESTART;  // a second signal ends the process at once
    sigaction(signal, &action, nullptr);
  }
}

void interrupt() { interrupted = true; }

void forgetInterrupt() { interrupted = false; }

void throwIfInterrupted() {
  if (interrupted) throw Interrupted();
  if (std::chrono::steady_clock::now() >= deadline) throw Deadline::Passed();
}

void awaitInterruptAfter(const Death& death) {
  if (!death.isFromOutside()) return;
  std::this_thread::sleep_for(std::chrono::seconds(1));
  throwIfInterrupted();
}

void raiseCaughtSignal() {
  if (caughtSignal != 0) std::raise(caughtSignal);
}

}  // namespace clv::process
