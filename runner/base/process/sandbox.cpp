#include "runner/base/process/sandbox.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <system_error>

namespace clv::process {
namespace {

// Newer than the headers of Debian 12.
constexpr uint64_t kRefer = 1 << 13, kTruncate = 1 << 14;
constexpr uint64_t kReading =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr uint64_t kOnFiles =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;

std::atomic<bool> areLifted = false;

// All that this kernel can withhold; none without Landlock.
uint64_t knownRights() {
  static const uint64_t kRights = [] {
    const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version >= 1) return (kRefer - 1) | (version >= 2 ? kRefer : 0) | (version >= 3 ? kTruncate : 0);
    std::fputs(
        "clverdict: this system has no Landlock, so drivers and kernels can reach your files; --no-sandbox "
        "silences this\n",
        stderr);
    return uint64_t{0};
  }();
  return kRights;
}

void allow(int rules, const std::string& path, uint64_t rights) {
  const int place = open(path.c_str(), O_PATH | O_CLOEXEC);
  struct stat status {};
  if (place < 0) return;
  if (fstat(place, &status) == 0 && !S_ISDIR(status.st_mode)) rights &= kOnFiles;
  const landlock_path_beneath_attr rule{rights & knownRights(), place};
  // It fails only for what no rule governs, such as a pipe.
  syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  close(place);
}

}  // namespace

void liftSandboxes() { areLifted = true; }

bool areSandboxesLifted() { return areLifted; }

bool areWorkersConfined() { return !areLifted && knownRights() != 0; }

int rulesOf(const Sandbox& sandbox) {
  if (!areWorkersConfined()) return -1;
  const landlock_ruleset_attr withheld{knownRights()};
  const auto rules = static_cast<int>(syscall(SYS_landlock_create_ruleset, &withheld, sizeof withheld, 0));
  if (rules < 0) throw std::system_error(errno, std::generic_category(), "cannot make a worker's sandbox");
  for (const std::string& path : sandbox.readable) allow(rules, path, kReading);
  for (const std::string& path : sandbox.writable) allow(rules, path, knownRights());
  return rules;
}

bool enterSandbox(int rules) {
  if (fcntl(rules, F_GETFD) < 0) return true;
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return false;
  // A preloaded library may have opened a file under that number.
  if (syscall(SYS_landlock_restrict_self, rules, 0) != 0)
    return errno == EBADFD || errno == ENOSYS || errno == EOPNOTSUPP;
  close(rules);
  return true;
}

}  // namespace clv::process
