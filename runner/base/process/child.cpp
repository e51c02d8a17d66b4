#include "runner/base/process/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <system_error>
#include <utility>
#include <vector>

#include "runner/base/process/host_limits.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/process/serve.h"
#include "runner/base/process/watchdog.h"

namespace clv::process {
namespace {

// More than any device's printf buffer; a runaway driver's further output is dropped.
constexpr size_t kOutputLimit = 64 << 20;
constexpr size_t kErrorLimit = 1 << 20;
constexpr size_t kHeaderBytes = sizeof(MessageLength);

void require(bool succeeded, const char* action) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), action);
}

std::vector<std::string> applyChanges(const Environment& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!changes.contains(std::string(*entry, strcspn(*entry, "=")))) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

// Between fork and exec: system calls only.
[[noreturn]] void becomeChild(pid_t parent, std::array<int, 3> outputErrorChannel, int rules,
                              const Child::Program& program, char** environment) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  setpgid(0, 0);
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  takeUsualLimits();
  // Out of the way first, in case one of them has the number that another is to take.
  for (int& descriptor : outputErrorChannel) descriptor = fcntl(descriptor, F_DUPFD, kSandboxRules + 1);
  if (rules >= 0) rules = fcntl(rules, F_DUPFD, kSandboxRules + 1);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(outputErrorChannel[0], STDOUT_FILENO);
  dup2(outputErrorChannel[1], STDERR_FILENO);
  dup2(outputErrorChannel[2], kChannel);
  if (rules >= 0) dup2(rules, kSandboxRules);
  close_range(rules >= 0 ? kSandboxRules + 1 : kSandboxRules, ~0U, 0);
  if (const std::string* path = std::get_if<std::string>(&program)) {
    const std::array<char*, 2> arguments{const_cast<char*>(path->c_str()), nullptr};  // only read
    execve(arguments[0], arguments.data(), environment);
  } else {
    // What an exec would have done.
    environ = environment;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(signal, SIG_DFL);
    giveThreadsUsualStack();
    std::get<1>(program)();
  }
  _exit(127);
}

// Appends what has arrived, keeping up to `limit` bytes. False once the other end is closed.
bool drain(int descriptor, std::string& text, uint64_t limit) {
  std::array<char, 1 << 16> block;
  // Bounded, so that a child that writes without end cannot keep us from the watchdog.
  for (int blocks = 0; blocks < 256; ++blocks) {
    const ssize_t count = read(descriptor, block.data(), block.size());
    if (count <= 0) return count < 0 && (errno == EAGAIN || errno == EINTR);
    if (text.size() < limit) text.append(block.data(), count);
  }
  return true;
}

bool isWholeMessage(const std::string& received) {
  if (received.size() < kHeaderBytes) return false;
  MessageLength length = 0;
  std::memcpy(&length, received.data(), kHeaderBytes);
  return received.size() - kHeaderBytes == length;
}

}  // namespace

bool hasExited(pid_t pid) {
  siginfo_t info{};
  return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

Death killGroup(pid_t leader) {
  kill(-leader, SIGKILL);
  kill(leader, SIGKILL);  // it may not lead its group yet
  int status = 0;
  while (waitpid(leader, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? Death{.signal = WTERMSIG(status)} : Death{.exitStatus = WEXITSTATUS(status)};
}

Environment allocatorSettings() {
  constexpr const char* kName = "GLIBC_TUNABLES";
  std::string settings =
      "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x400000:glibc.malloc.mmap_threshold=0x2000000:"
      "glibc.malloc.trim_threshold=0x8000000";
  if (const char* own = std::getenv(kName); own != nullptr && *own != '\0') settings.append(":").append(own);
  return {{kName, settings}};
}

Child::Child(const Program& program, const Environment& environment, const std::optional<Sandbox>& sandbox) {
  std::vector<std::string> entries = applyChanges(environment);
  std::vector<char*> entryPointers;
  entryPointers.reserve(entries.size() + 1);
  for (std::string& entry : entries) entryPointers.push_back(entry.data());
  entryPointers.push_back(nullptr);

  std::array<int, 2> channel{}, output{}, error{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel.data()) == 0 &&
              pipe2(output.data(), O_CLOEXEC) == 0 && pipe2(error.data(), O_CLOEXEC) == 0,
          "cannot open a channel to a worker (try fewer --jobs)");
  const int rules = sandbox ? rulesOf(*sandbox) : -1;
  const pid_t parent = getpid();
  pid_ = fork();
  require(pid_ >= 0, "cannot start a worker (try fewer --jobs)");
  if (pid_ == 0) becomeChild(parent, {output[1], error[1], channel[1]}, rules, program, entryPointers.data());
  for (int theirs : {output[1], error[1], channel[1]}) close(theirs);
  if (rules >= 0) close(rules);
  channel_ = channel[0];
  standardOutput_ = output[0];
  standardError_ = error[0];
  for (int ours : {channel_, standardOutput_, standardError_}) fcntl(ours, F_SETFL, O_NONBLOCK);
}

Child::~Child() {
  stop();
  for (int ours : {channel_, standardOutput_, standardError_}) close(ours);
}

Death Child::stop() { return pid_ < 0 ? Death{} : killGroup(std::exchange(pid_, -1)); }

double Child::cpuSeconds() const {
  clockid_t clock{};
  timespec spent{};
  if (pid_ > 0 && clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &spent);
  return static_cast<double>(spent.tv_sec) + static_cast<double>(spent.tv_nsec) / 1e9;
}

Exchange Child::exchange(std::string request, const Limits& limits) {
  send(std::move(request));
  return await(limits);
}

void Child::send(std::string request) {
  const MessageLength length = request.size();
  outgoing_ = std::move(request.insert(0, reinterpret_cast<const char*>(&length), kHeaderBytes));
  sent_ = 0;
  sendWhatFits();
}

void Child::sendWhatFits() {
  const ssize_t count = ::send(channel_, outgoing_.data() + sent_, outgoing_.size() - sent_, MSG_NOSIGNAL);
  if (count > 0) sent_ += count;
  if (sent_ < outgoing_.size()) return;
  std::string().swap(outgoing_);
  sent_ = 0;
}

Exchange Child::await(const Limits& limits, const std::function<void()>& whileWaiting) {
  Exchange result;
  Watchdog watchdog(pid_, limits);
  std::array<pollfd, 3> watched{{{channel_}, {standardOutput_, POLLIN}, {standardError_, POLLIN}}};
  const auto drainStreams = [&] {
    if (!drain(standardOutput_, result.standardOutput, kOutputLimit)) watched[1].fd = -1;
    if (!drain(standardError_, result.standardError, kErrorLimit)) watched[2].fd = -1;
  };

  while (true) {
    throwIfInterrupted();
    if (whileWaiting) whileWaiting();
    watched[0].events = sent_ < outgoing_.size() ? POLLIN | POLLOUT : POLLIN;
    const int ready = poll(watched.data(), watched.size(), Watchdog::kTickMilliseconds);
    if ((watched[0].revents & POLLOUT) != 0) sendWhatFits();
    const bool open = drain(channel_, result.reply, limits.residentBytes);
    // The child flushes its streams before it replies, so they are read after the reply.
    drainStreams();
    if (isWholeMessage(result.reply)) {
      result.reply.erase(0, kHeaderBytes);
      return result;
    }
    // A process that the driver forked may hold the channel open after the child has died.
    if (!open || (ready == 0 && hasExited(pid_))) {
      result.death = stop();
      awaitInterruptAfter(*result.death);
      break;
    }
    result.overrun = watchdog.check();
    if (result.overrun) {
      stop();
      break;
    }
  }
  drainStreams();
  result.reply.clear();
  return result;
}

std::string siblingExecutable(const std::string& name) {
  std::array<char, PATH_MAX> self{};
  const ssize_t length = readlink("/proc/self/exe", self.data(), self.size());
  require(length > 0, "cannot read /proc/self/exe");
  std::string path(self.data(), length);
  path = path.substr(0, path.rfind('/') + 1) + name;
  require(access(path.c_str(), X_OK) == 0, ("cannot run " + path).c_str());
  return path;
}

}  // namespace clv::process
