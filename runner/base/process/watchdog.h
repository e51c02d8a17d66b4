// Holds a child to its limits, by what /proc says of it and of the processes in its group.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>

#include "runner/base/process/child.h"

namespace clv::process {

class Watchdog {
 public:
  static constexpr int kTickMilliseconds = 200;

  // Time counts from now.
  Watchdog(pid_t pid, const Limits& limits);
  // Call at least once a tick; more often costs nothing.
  std::optional<Overrun> check();

 private:
  pid_t pid_;
  Limits limits_;
  double cpuSecondsBefore_;
  double blockedSeconds_ = 0;
  std::chrono::steady_clock::time_point lastSample_;
};

}  // namespace clv::process
