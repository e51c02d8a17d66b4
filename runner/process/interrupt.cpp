#include "runner/process/interrupt.h"

#include <atomic>
#include <csignal>

namespace clv::process {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<int> caughtSignal = 0;

void onSignal(int signal) {
  caughtSignal = signal;
  interrupted = true;
}

}  // namespace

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

void throwIfInterrupted() {
  if (interrupted) throw Interrupted();
}

void raiseCaughtSignal() {
  if (caughtSignal != 0) std::raise(caughtSignal);
}

}  // namespace clv::process
