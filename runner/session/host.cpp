#include "runner/session/host.h"

#include <sys/statvfs.h>

#include <csignal>
#include <cstdlib>

#include "runner/base/process/host_limits.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/text.h"
#include "runner/model/wording.h"

namespace clv::session {
namespace {

// More than a driver writes while it builds a kernel.
constexpr uint64_t kLeastFreeBytes = 8 << 20, kLeastFreeFiles = 64;
constexpr size_t kLogLimit = 4000;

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

void requireRoomForTemporaryFiles() {
  const std::string folder = temporaryFolder();
  const struct statvfs room = fileSystemOf(folder);
  if ((room.f_blocks > 0 && room.f_bavail * room.f_frsize < kLeastFreeBytes) ||
      (room.f_files > 0 && room.f_favail < kLeastFreeFiles))
    throw HostFault(folder + " is full, so a driver's failure proves nothing; free it or set TMPDIR");
}

void requireUsualLimits(const Outcome& outcome) {
  const Death* death = outcome.because<Death>();
  if (death != nullptr && death->signal == SIGXFSZ)
    throw HostFault("a driver cannot write its temporary files; raise the limit of `ulimit -f`");
  if (const std::optional<std::string> limit = process::tightResourceLimit())
    throw HostFault(*limit + ", so a driver's failure proves nothing (" + reasonOf(outcome) +
                    "); raise that limit");
}

}  // namespace

void ruleOutHost(const Outcome& outcome) {
  // A `skip` for lack of resources would stay in the results once there is room again.
  const bool brokeDown = outcome.has(Excuse::Kind::Killed) || outcome.has(Excuse::Kind::LacksResources) ||
                         (outcome.isFault() && outcome.because<WrongValues>() == nullptr);
  if (!brokeDown && !outcome.isFault() && outcome.verdict != Verdict::Error) return;
  requireRoomForTemporaryFiles();
  if (brokeDown) requireUsualLimits(outcome);
  process::throwIfInterrupted();
}

void rejectDevice(const std::string& name, const Outcome& ofProbe) {
  const Refusal* refusal = ofProbe.because<Refusal>();
  if (refusal != nullptr && refusal->beforeAnyProgram)
    throw HostFault(name + ": the device cannot be opened: " + reasonOf({.why = *refusal}));
  std::string message =
      name + " cannot run a trivial kernel on this machine, so no case is judged: " + reasonOf(ofProbe);
  if (const std::string folder = temporaryFolder(); (fileSystemOf(folder).f_flag & ST_NOEXEC) != 0)
    message += "\n" + folder + " is mounted noexec, and some drivers run code from there; set TMPDIR";
  for (const std::string* log : {&ofProbe.details.buildLog, &ofProbe.details.standardError}) {
    if (!text::trimmed(*log).empty()) message += "\n" + text::abridged(text::trimmed(*log), kLogLimit);
  }
  throw HostFault(message);
}

}  // namespace clv::session
