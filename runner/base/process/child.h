// A helper process that answers requests, and that may crash or hang at any time.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include "runner/base/process/ending.h"
#include "runner/base/process/sandbox.h"

namespace clv::process {

// Changes to the caller's environment; no value removes the variable.
using Environment = std::map<std::string, std::optional<std::string>>;

// Keeps the C library from handing memory back only to ask for it again, which costs a compiler a tenth of
// its time. The caller's own settings prevail.
Environment allocatorSettings();

// Time spent waiting for a free core is never counted, so limits hold on a loaded machine.
struct Limits {
  double cpuSeconds = 0;
  double blockedSeconds = 0;  // with no thread running or ready to run
  uint64_t residentBytes = 0;
};

struct Exchange {
  std::string reply;
  // With either of these there is no reply, and the child is gone.
  std::optional<Death> death;
  std::optional<Overrun> overrun;
  std::string standardOutput, standardError;  // written during the exchange

  bool replied() const { return !death && !overrun; }
};

class Child {
 public:
  // An executable's path, or a function that never returns, for a copy of this process to run. The latter
  // needs a process with one thread, and works under an emulator too, where an exec would leave the
  // emulation.
  using Program = std::variant<std::string, void (*)() noexcept>;

  // The kernel kills the child when the thread that started it ends. Throws std::system_error.
  Child(const Program& program, const Environment& environment, const std::optional<Sandbox>& sandbox);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // The child is gone afterwards unless it replied. Throws Interrupted.
  Exchange exchange(std::string request, const Limits& limits);
  // The same in two steps, between which the child works and no limit counts.
  void send(std::string request);
  // `whileWaiting` is called several times a second, and may throw.
  Exchange await(const Limits& limits, const std::function<void()>& whileWaiting = {});

  // Of its own threads, since it started.
  double cpuSeconds() const;

 private:
  // Kills the child with all that it started, and says how it ended.
  Death stop();
  void sendWhatFits();

  pid_t pid_ = -1;
  int channel_ = -1, standardOutput_ = -1, standardError_ = -1;
  std::string outgoing_;
  size_t sent_ = 0;
};

// Both are for a child that has not been waited for. The second waits for it, and says how it ended.
bool hasExited(pid_t pid);
Death killGroup(pid_t leader);

// The path of one of our executables, which lie beside the running one. Throws if it is missing.
std::string siblingExecutable(const std::string& name);

}  // namespace clv::process
