// What the host lets our processes have: the limits of `ulimit`, and the quota of a container.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace clv::process {

// Gives this process the usual stack of 8 MiB and lifts its other soft limits, as far as the hard ones allow.
// It makes only system calls, so it may run between fork and exec.
void takeUsualLimits();
// After that, with no exec: the C library reads the limit only when a program starts.
void giveThreadsUsualStack();

// What to tell the user, if a sound driver may fail for lack of it.
std::optional<std::string> lackOfTemporaryRoom();
// Its path, if it is mounted noexec.
std::optional<std::string> temporaryFolderWithoutExec();

// Each of these names a hard limit that is in the way, as "`ulimit -s` is 1024".
std::optional<std::string> tightStackLimit();
// One on memory or files, at which a sound driver may fail.
std::optional<std::string> tightResourceLimit();

// The message of a failure, after any such limit.
std::string withTightLimit(const std::string& failure);

struct Quota {
  std::optional<double> cores;
  std::optional<uint64_t> memoryBytes;
};

// The least of this process's control groups and their ancestors, in version 1 or 2.
Quota readQuota(const std::string& membership = "/proc/self/cgroup",
                const std::string& mount = "/sys/fs/cgroup");

// Of `cores`, those that the quota can keep busy, with `bytesEach` of memory for each. At least one.
unsigned coresWithin(const Quota& quota, unsigned cores, uint64_t bytesEach);

// The same for the cores that this process may run on, and for its own quota.
unsigned usableCores(uint64_t bytesEach = 1);

}  // namespace clv::process
