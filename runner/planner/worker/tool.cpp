#include "runner/planner/worker/tool.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace clv::planner {
namespace {

// Unlike a pipe, it never fills up.
class MemoryFile {
 public:
  explicit MemoryFile(const std::string& bytes = "") : descriptor_(memfd_create("tool", MFD_CLOEXEC)) {
    if (pwrite(descriptor_, bytes.data(), bytes.size(), 0) != static_cast<ssize_t>(bytes.size()))
      throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return descriptor_; }

  std::string bytes() const {
    std::string all(lseek(descriptor_, 0, SEEK_END), '\0');
    if (pread(descriptor_, all.data(), all.size(), 0) != static_cast<ssize_t>(all.size()))
      throw std::system_error(errno, std::generic_category(), "cannot read a file in memory");
    return all;
  }

 private:
  int descriptor_;
};

}  // namespace

ToolOutput runTool(std::vector<std::string> command, const std::string& input) {
  const MemoryFile in(input), out, log;
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments.front(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command.front());

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  // As the dynamic loader ends one that lacks a library.
  if (WIFEXITED(status) && WEXITSTATUS(status) == 127)
    throw std::system_error(ELIBACC, std::generic_category(),
                            "cannot run " + command.front() + ": " + log.bytes());
  return {WIFEXITED(status) && WEXITSTATUS(status) == 0, out.bytes(), log.bytes()};
}

}  // namespace clv::planner
