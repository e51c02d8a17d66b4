#include "runner/device/launcher/connection.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <utility>

#include "runner/base/clock.h"
#include "runner/base/process/wire.h"
#include "runner/base/text.h"
#include "runner/device/driver.h"

namespace clv::device {
namespace {

constexpr const char* kPatienceVariable = "CLVERDICT_LAUNCHER_TIMEOUT";
constexpr double kUsualPatienceSeconds = 60, kSecondsToClearUp = 2;

double launcherPatience() {
  const char* given = std::getenv(kPatienceVariable);
  if (given == nullptr || *given == '\0') return kUsualPatienceSeconds;
  char* end = nullptr;
  const double seconds = std::strtod(given, &end);
  if (*end == '\0' && seconds >= 1 && seconds < 1e9) return seconds;
  throw std::runtime_error(std::string(kPatienceVariable) + " must be a number of seconds, and at least 1");
}

// Between fork and exec: system calls only.
[[noreturn]] void becomeLauncher(pid_t parent, const std::array<int, 3>& streams, const char* script,
                                 const char* worker) {
  // Not SIGKILL, as this may be the relay itself, which has files to remove.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(1);
  // Without a terminal, one that wants a password fails at once, and says so.
  setsid();
  for (int stream = 0; stream < 3; ++stream) dup2(streams[stream], stream);
  close_range(3, ~0U, 0);
  execl("/bin/sh", "sh", "-c", script, "sh", worker, relay::kFlag.data(), nullptr);
  _exit(127);
}

}  // namespace

Connection::Process::Process(const Launcher& launcher) {
  const std::string script = std::string(text::trimmed(launcher.command)) + " \"$@\"";
  std::array<int, 2> in{-1, -1}, out{-1, -1}, error{-1, -1};
  const pid_t parent = getpid();
  if (pipe2(in.data(), O_CLOEXEC) == 0 && pipe2(out.data(), O_CLOEXEC) == 0 &&
      pipe2(error.data(), O_CLOEXEC) == 0)
    pid_ = fork();
  if (pid_ == 0) becomeLauncher(parent, {in[0], out[1], error[1]}, script.c_str(), launcher.worker.c_str());
  const int failure = errno;
  for (const int theirs : {out[1], error[1]}) close(theirs);
  if (pid_ < 0) {
    for (const int each : {in[0], in[1], out[0], error[0]}) close(each);
    throw std::system_error(failure, std::generic_category(), "cannot start the launcher (try fewer --jobs)");
  }
  theirInput_ = in[0];
  input = in[1];
  output = out[0];
  errors = error[0];
}

Connection::Process::~Process() {
  end();
  for (const int ours : {theirInput_, errors}) close(ours);
}

std::optional<process::Death> Connection::Process::end() {
  if (pid_ < 0) return std::nullopt;
  // The output too, or a relay that is writing a report would wait for us.
  for (const int ours : {input, output}) close(ours);
  const Clock::time_point start = Clock::now();
  while (!process::hasExited(pid_) && secondsSince(start) < kSecondsToClearUp)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  const bool hasExited = process::hasExited(pid_);
  const process::Death death = process::killGroup(std::exchange(pid_, -1));
  return hasExited ? std::optional(death) : std::nullopt;
}

Connection::Connection(const Launcher& launcher)
    : patienceSeconds_(launcherPatience()),
      process_(launcher),
      stream_(process_.output, process_.input, patienceSeconds_, process_.errors) {
  std::string version;
  try {
    version = text::trimmed(stream_.receiveLineAfter(relay::kGreeting));
  } catch (const process::BrokenStream& broken) {
    throw LostConnection("the launcher did not start " + launcher.worker +
                         " (--worker gives its path on the other side): " + accountOf(broken));
  }
  if (version == relay::protocolVersion()) return;
  throw std::runtime_error(launcher.worker + " behind the launcher speaks protocol " +
                           text::abridged(version, 40) + ", and this clverdict speaks " +
                           relay::protocolVersion() +
                           ". Build the worker from the same sources as clverdict");
}

relay::Report Connection::call(const relay::Order& order) {
  try {
    stream_.send(process::encode(order));
    return process::decode<relay::Report>(stream_.receive());
  } catch (const process::BrokenStream& broken) {
    throw LostConnection(accountOf(broken));
  }
}

std::string Connection::accountOf(const process::BrokenStream& broken) {
  const std::optional<process::Death> death = process_.end();
  const std::string patience =
      std::to_string(std::lround(patienceSeconds_)) + " s (" + kPatienceVariable + ")";
  std::string account;
  switch (broken.kind) {
    case process::BrokenStream::Kind::Closed:
      account =
          death ? "the launcher ended with " + process::describe(*death) : "the launcher closed its output";
      break;
    case process::BrokenStream::Kind::Silent: account = "the launcher was silent for " + patience; break;
    case process::BrokenStream::Kind::Late: account = "the worker had not answered after " + patience; break;
    case process::BrokenStream::Kind::Garbled:
      account = "the launcher added, dropped or changed bytes";
      break;
  }
  constexpr ptrdiff_t kLastLines = 3;
  const std::vector<std::string> lines = text::split(stream_.errorText(), "\r\n");
  if (lines.empty()) return account;
  return account + "; it said: " +
         text::join({lines.end() - std::min(kLastLines, std::ssize(lines)), lines.end()}, " / ");
}

}  // namespace clv::device
