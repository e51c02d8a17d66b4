#include "runner/tools/record/application.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "runner/base/process/standard_streams.h"

namespace clv::record {
namespace {

// How our caller left the signals, which is how the application must find them.
struct CallersSignals {
  sigset_t mask;
  sighandler_t onChild;
};

// We have one thread, so the child may allocate. Returns why it failed.
int becomeApplication(std::vector<std::string> command, const Variables& variables,
                      const CallersSignals& signals) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // the one signal that we cannot pass on
  for (const auto& [name, value] : variables)
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  process::unguardStandardStreams();
  std::signal(SIGCHLD, signals.onChild);
  for (int signal = 1; signal < SIGRTMIN; ++signal)
    if (struct sigaction action{}; sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      std::signal(signal, SIG_DFL);
  sigprocmask(SIG_SETMASK, &signals.mask, nullptr);
  execvp(words[0], words.data());
  return errno;
}

// A terminal signals the whole group, except that its hanging up goes to the session's leader.
bool hasReachedApplication(const siginfo_t& info, pid_t application) {
  if (info.si_code != SI_KERNEL) return info.si_pid == application;
  return info.si_signo == SIGINT || info.si_signo == SIGQUIT ||
         (info.si_signo == SIGHUP && getsid(0) != getpid());
}

process::Death waitAndPassSignals(pid_t application, const sigset_t& signals) {
  int status = 0;
  while (waitpid(application, &status, WNOHANG) == 0) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&signals, &info);
    if (signal > 0 && signal != SIGCHLD && !hasReachedApplication(info, application))
      kill(application, signal);
  }
  if (WIFSIGNALED(status)) return {.signal = WTERMSIG(status)};
  return {.exitStatus = WEXITSTATUS(status)};
}

}  // namespace

process::Death runApplication(const std::vector<std::string>& command, const Variables& variables) {
  const auto fail = [&](int error) {
    throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
  };
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
    sigaddset(&signals, signal);
  CallersSignals callers{.onChild = std::signal(SIGCHLD, SIG_DFL)};
  sigprocmask(SIG_BLOCK, &signals, &callers.mask);

  std::array<int, 2> errors{};
  if (pipe2(errors.data(), O_CLOEXEC) != 0) fail(errno);
  const pid_t application = fork();
  if (application == 0) {
    const int error = becomeApplication(command, variables, callers);
    _exit(write(errors[1], &error, sizeof error) > 0 ? 127 : 126);
  }
  int error = application < 0 ? errno : 0;
  close(errors[1]);
  const bool hasFailed = application < 0 || read(errors[0], &error, sizeof error) > 0;
  close(errors[0]);
  if (hasFailed) fail(error);
  return waitAndPassSignals(application, signals);
}

}  // namespace clv::record
