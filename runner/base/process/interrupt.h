// Stopping every thread in good order, so that workers and their scratch folders go too.
#pragma once

#include <chrono>
#include <exception>

#include "runner/base/process/ending.h"

namespace clv::process {

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

// While it lives, this thread is also interrupted from a given time on, by Deadline::Passed.
class Deadline {
 public:
  using Time = std::chrono::steady_clock::time_point;
  struct Passed : Interrupted {};

  explicit Deadline(Time time);
  ~Deadline();
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;

 private:
  Time outer_;
};

// Makes SIGINT, SIGTERM and SIGHUP call interrupt().
void catchInterrupts();
void interrupt();
// For writing down what was done before it. A second signal still ends the process at once.
void forgetInterrupt();
void throwIfInterrupted();
// A scheduler signals a job's processes one by one, and a child may come before us. After such a death, this
// gives our own signal a second to arrive, and throws Interrupted if it does.
void awaitInterruptAfter(const Death& death);

// If a signal was caught, ends the process by it, as shells expect.
void raiseCaughtSignal();

}  // namespace clv::process
