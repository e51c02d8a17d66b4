// Stopping every thread in good order, so that workers and their scratch folders go too.
#pragma once

#include <exception>

namespace clv::process {

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

// Makes SIGINT, SIGTERM and SIGHUP call interrupt().
void catchInterrupts();
void interrupt();
void throwIfInterrupted();
// If a signal was caught, ends the process by it, as shells expect.
void raiseCaughtSignal();

}  // namespace clv::process
