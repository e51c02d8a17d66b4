#include "runner/base/process/host_limits.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "runner/base/text.h"

namespace clv::process {
namespace {

namespace fs = std::filesystem;

struct Limit {
  int resource;
  char flag;  // of ulimit
  rlim_t enough, unit;
};

// A driver's threads get a stack of this size too. With no limit, the C library would give them only 2 MiB.
constexpr Limit kStack{RLIMIT_STACK, 's', 8 << 20, 1024};
// Twice the memory at which we stop a driver ourselves, and far more files than a build writes.
constexpr std::array<Limit, 4> kResources{{{RLIMIT_AS, 'v', rlim_t{12} << 30, 1024},
                                           {RLIMIT_DATA, 'd', rlim_t{12} << 30, 1024},
                                           {RLIMIT_FSIZE, 'f', 64 << 20, 1024},
                                           {RLIMIT_NOFILE, 'n', 256, 1}}};

rlimit limitOf(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit;
}

void setSoftLimit(int resource, rlim_t wanted) {
  rlimit limit = limitOf(resource);
  limit.rlim_cur = std::min(wanted, limit.rlim_max);
  setrlimit(resource, &limit);
}

std::optional<std::string> shortfallOf(const Limit& limit) {
  const rlim_t most = limitOf(limit.resource).rlim_max;
  if (most >= limit.enough) return std::nullopt;
  return std::string("`ulimit -") + limit.flag + "` is " + std::to_string(most / limit.unit);
}

std::string temporaryFolder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

// All zero if it cannot be had.
struct statvfs fileSystemOf(const std::string& folder) {
  struct statvfs system {};
  statvfs(folder.c_str(), &system);
  return system;
}

// Nothing for a missing file, "max" or -1.
std::optional<double> numberIn(const fs::path& file, int position = 0) {
  std::ifstream words(file);
  double number = 0;
  for (; position >= 0; --position) words >> number;
  return words && number > 0 ? std::optional(number) : std::nullopt;
}

void tighten(Quota& quota, const fs::path& group) {
  const auto takeCores = [&](std::optional<double> time, std::optional<double> period) {
    if (time && period) quota.cores = std::min(quota.cores.value_or(HUGE_VAL), *time / *period);
  };
  takeCores(numberIn(group / "cpu.max"), numberIn(group / "cpu.max", 1));
  takeCores(numberIn(group / "cpu.cfs_quota_us"), numberIn(group / "cpu.cfs_period_us"));
  for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
    if (const std::optional<double> bytes = numberIn(group / file))
      quota.memoryBytes = std::min(quota.memoryBytes.value_or(UINT64_MAX), static_cast<uint64_t>(*bytes));
  }
}

}  // namespace

void takeUsualLimits() {
  setSoftLimit(RLIMIT_STACK, kStack.enough);
  for (const int resource : {RLIMIT_AS, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_CPU, RLIMIT_NPROC})
    setSoftLimit(resource, RLIM_INFINITY);
  // No more than is usual, since select() cannot take higher numbers.
  setSoftLimit(RLIMIT_NOFILE, std::max<rlim_t>(limitOf(RLIMIT_NOFILE).rlim_cur, 1024));
}

void giveThreadsUsualStack() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStack.enough);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

std::optional<std::string> lackOfTemporaryRoom() {
  // More than a driver writes while it builds a kernel.
  constexpr uint64_t kLeastFreeBytes = 8 << 20, kLeastFreeFiles = 64;
  const std::string folder = temporaryFolder();
  const struct statvfs room = fileSystemOf(folder);
  if ((room.f_blocks > 0 && room.f_bavail * room.f_frsize < kLeastFreeBytes) ||
      (room.f_files > 0 && room.f_favail < kLeastFreeFiles))
    return folder + " is full, so a driver's failure proves nothing; free it or set TMPDIR";
  return std::nullopt;
}

std::optional<std::string> temporaryFolderWithoutExec() {
  const std::string folder = temporaryFolder();
  return (fileSystemOf(folder).f_flag & ST_NOEXEC) != 0 ? std::optional(folder) : std::nullopt;
}

std::optional<std::string> tightStackLimit() { return shortfallOf(kStack); }

std::optional<std::string> tightResourceLimit() {
  for (const Limit& limit : kResources) {
    if (std::optional<std::string> shortfall = shortfallOf(limit)) return shortfall;
  }
  return std::nullopt;
}

std::string withTightLimit(const std::string& failure) {
  const std::optional<std::string> limit = tightResourceLimit();
  return limit ? *limit + ", which may be why " + failure : failure;
}

Quota readQuota(const std::string& membership, const std::string& mount) {
  Quota quota;
  std::ifstream lines(membership);
  // A line is NUMBER:CONTROLLERS:PATH. Within a container only the end of that path may be mounted, as the
  // root.
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    fs::path group = fs::path(mount) / controllers;
    tighten(quota, group);
    for (const std::string& name : text::split(path, "/")) tighten(quota, group /= name);
  }
  return quota;
}

unsigned coresWithin(const Quota& quota, unsigned cores, uint64_t bytesEach) {
  uint64_t usable = cores;
  if (quota.cores) usable = std::min(usable, static_cast<uint64_t>(std::ceil(*quota.cores)));
  if (quota.memoryBytes) usable = std::min(usable, *quota.memoryBytes / bytesEach);
  return std::max<uint64_t>(usable, 1);
}

unsigned usableCores(uint64_t bytesEach) {
  cpu_set_t cores;
  return coresWithin(readQuota(), sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1,
                     bytesEach);
}

}  // namespace clv::process
