// The ways in which a child process can fail to answer.
#pragma once

#include <cstdint>
#include <string>

namespace clv::process {

// It ended, and we had not told it to.
struct Death {
  int signal = 0;      // 0 if it exited
  int exitStatus = 0;  // if it did

  // By a signal that no bug raises: from the out-of-memory killer, a scheduler, a person or a limit.
  bool isFromOutside() const;

  friend bool operator==(const Death&, const Death&) = default;
};

// We stopped it at one of its limits.
struct Overrun {
  enum class Limit : uint8_t { CpuTime, Waiting, Memory };

  Limit limit = Limit::CpuTime;
  uint64_t amount = 0;  // whole seconds, or MiB
};

// "SIGSEGV", "exit status 1".
std::string describe(const Death& death);
// "15 s of CPU time".
std::string describe(const Overrun& overrun);

}  // namespace clv::process
