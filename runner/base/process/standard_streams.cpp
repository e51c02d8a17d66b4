#include "runner/base/process/standard_streams.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <iostream>

namespace clv::process {
namespace {

std::atomic<bool> hasReaderLeft = false;
unsigned closedStreams = 0;  // a bit for each
sighandler_t callersPipeHandler = SIG_DFL;

}  // namespace

void guardStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) == stream) closedStreams |= 1U << stream;
  }
  // Unlike SIG_IGN, workers do not inherit this.
  callersPipeHandler = std::signal(SIGPIPE, [](int /*signal*/) { hasReaderLeft = true; });
}

void unguardStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if ((closedStreams >> stream & 1) != 0) close(stream);
  }
  std::signal(SIGPIPE, callersPipeHandler);
}

bool wasOutputLost() {
  const bool failed = !std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
  return failed && !hasReaderLeft;
}

}  // namespace clv::process
