// A running launcher, with the relay at its other end.
#pragma once

#include <sys/types.h>

#include <optional>

#include "runner/base/process/frames.h"
#include "runner/device/launcher/messages.h"

namespace clv::device {

// The constructor and call() throw LostConnection and process::Interrupted. After any exception it is of no
// more use.
class Connection {
 public:
  // Throws std::runtime_error for a relay that speaks another protocol.
  explicit Connection(const Launcher& launcher);

  relay::Report call(const relay::Order& order);
  // Between calls.
  bool hasEnded() const { return stream_.hasInput(); }

 private:
  // The launcher, with a pipe for each of its standard streams.
  class Process {
   public:
    explicit Process(const Launcher& launcher);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    // Ends its input, gives it a moment to clear up, and kills what is left. Says how it ended, if by itself.
    std::optional<process::Death> end();

    // Our ends.
    int input = -1, output = -1, errors = -1;

   private:
    pid_t pid_ = -1;
    int theirInput_ = -1;  // kept open, so that a write raises no SIGPIPE
  };

  std::string accountOf(const process::BrokenStream& broken);

  double patienceSeconds_;
  Process process_;
  process::FrameStream stream_;
};

}  // namespace clv::device
