#include "runner/base/process/watchdog.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <cmath>
#include <string_view>
#include <vector>

#include "runner/base/text.h"

namespace clv::process {
namespace {

struct Usage {
  pid_t group = 0;
  bool busy = false;  // running, ready to run, or waiting for the disk
  double cpuSeconds = 0;
  uint64_t residentBytes = 0;
};

// `folder` is that of a process or a thread; see proc(5). All zero if it is gone.
Usage readUsage(const std::string& folder) {
  std::array<char, 1024> line{};
  const int file = open((folder + "/stat").c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  const ssize_t length = read(file, line.data(), line.size());
  close(file);
  if (length <= 0) return {};
  const std::string_view whole(line.data(), length);
  const std::vector<std::string> afterName = text::split(whole.substr(whole.rfind(')') + 1), " ");
  constexpr size_t kState = 0, kGroup = 2, kFirstTime = 11, kTimes = 4, kResidentPages = 21;
  if (afterName.size() <= kResidentPages) return {};
  Usage usage{.group = std::stoi(afterName[kGroup]),
              .busy = afterName[kState] == "R" || afterName[kState] == "D",
              .residentBytes = std::stoull(afterName[kResidentPages]) * getpagesize()};
  for (size_t i = kFirstTime; i < kFirstTime + kTimes; ++i)
    usage.cpuSeconds += std::stod(afterName[i]) / static_cast<double>(sysconf(_SC_CLK_TCK));
  return usage;
}

std::vector<std::string> numberedFolders(const std::string& parent) {
  std::vector<std::string> folders;
  if (DIR* listing = opendir(parent.c_str())) {
    while (const dirent* entry = readdir(listing)) {
      if (std::isdigit(static_cast<unsigned char>(entry->d_name[0])) != 0)
        folders.push_back(parent + "/" + entry->d_name);
    }
    closedir(listing);
  }
  return folders;
}

std::string folderOf(pid_t pid) { return "/proc/" + std::to_string(pid); }

Usage readGroupUsage(pid_t leader) {
  const std::string folder = folderOf(leader);
  Usage total = readUsage(folder);
  for (const std::string& thread : numberedFolders(folder + "/task"))
    total.busy = total.busy || readUsage(thread).busy;
  if (total.busy) return total;
  // It may be waiting for a compiler or a linker that it started.
  for (const std::string& other : numberedFolders("/proc")) {
    const Usage usage = other == folder ? Usage{} : readUsage(other);
    if (usage.group != leader) continue;
    total.busy = total.busy || usage.busy;
    total.cpuSeconds += usage.cpuSeconds;
    total.residentBytes += usage.residentBytes;
  }
  return total;
}

uint64_t wholeSeconds(double seconds) { return std::llround(std::ceil(seconds)); }

}  // namespace

Watchdog::Watchdog(pid_t pid, const Limits& limits)
    : pid_(pid),
      limits_(limits),
      cpuSecondsBefore_(readUsage(folderOf(pid)).cpuSeconds),
      lastSample_(std::chrono::steady_clock::now()) {}

std::optional<Overrun> Watchdog::check() {
  const auto now = std::chrono::steady_clock::now();
  if (now - lastSample_ < std::chrono::milliseconds(kTickMilliseconds)) return std::nullopt;
  lastSample_ = now;
  const Usage usage = readGroupUsage(pid_);
  // A tick a sample, whatever the clock says: the whole run may have been suspended.
  if (!usage.busy) blockedSeconds_ += kTickMilliseconds / 1000.0;

  using enum Overrun::Limit;
  if (usage.residentBytes > limits_.residentBytes) return Overrun{Memory, limits_.residentBytes >> 20};
  if (usage.cpuSeconds - cpuSecondsBefore_ > limits_.cpuSeconds)
    return Overrun{CpuTime, wholeSeconds(limits_.cpuSeconds)};
  if (blockedSeconds_ > limits_.blockedSeconds) return Overrun{Waiting, wholeSeconds(limits_.blockedSeconds)};
  return std::nullopt;
}

}  // namespace clv::process
