#include "runner/session/interference.h"

#include <sys/resource.h>
#include <sys/statvfs.h>

#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "runner/base/process/interrupt.h"
#include "runner/model/wording.h"

namespace clv::session {
namespace {

// More than a driver writes while it builds a kernel.
constexpr uint64_t kLeastFreeBytes = 8 << 20, kLeastFreeFiles = 64;

bool mentions(const Outcome& outcome, const char* words) {
  const std::string reason = reasonOf(outcome);
  for (const std::string* text : {&reason, &outcome.details.buildLog, &outcome.details.standardError}) {
    if (text->find(words) != std::string::npos) return true;
  }
  return false;
}

void requireRoomForTemporaryFiles() {
  const char* chosen = std::getenv("TMPDIR");
  const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  struct statvfs room {};
  if (statvfs(folder.c_str(), &room) != 0) return;
  if ((room.f_blocks > 0 && room.f_bavail * room.f_frsize < kLeastFreeBytes) ||
      (room.f_files > 0 && room.f_favail < kLeastFreeFiles))
    throw std::runtime_error(folder +
                             " is full, so a driver's failure proves nothing; free it or set TMPDIR");
}

}  // namespace

void ruleOutInterference(const Outcome& outcome) {
  // Such a `skip` would stay in the results once there is room again.
  if (outcome.has(Excuse::Kind::LacksResources)) requireRoomForTemporaryFiles();
  if (!isDriverFault(outcome.verdict) && outcome.verdict != Verdict::Error && !outcome.flaky) return;
  requireRoomForTemporaryFiles();
  rlimit fileSize{};
  if (getrlimit(RLIMIT_FSIZE, &fileSize) == 0 && fileSize.rlim_cur != RLIM_INFINITY &&
      (mentions(outcome, "SIGXFSZ") || mentions(outcome, "File too large")))
    throw std::runtime_error("a driver cannot write its temporary files; raise the limit of `ulimit -f`");
  // A scheduler signals a job's processes one by one, and a worker may come before us.
  if (mentions(outcome, "SIGKILL") || mentions(outcome, "SIGTERM") || mentions(outcome, "SIGINT"))
    std::this_thread::sleep_for(std::chrono::seconds(1));
  process::throwIfInterrupted();
}

}  // namespace clv::session
