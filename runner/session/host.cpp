#include "runner/session/host.h"

#include <csignal>

#include "runner/base/process/host_limits.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/process/sandbox.h"
#include "runner/base/text.h"
#include "runner/model/wording.h"

namespace clv::session {
namespace {

constexpr size_t kLogLimit = 4000;

std::optional<std::string> tightLimitBehind(const Outcome& outcome) {
  if (std::optional<std::string> limit = process::tightResourceLimit()) return limit;
  const Death* death = outcome.because<Death>();
  if (death != nullptr && death->signal == SIGXFSZ) return "`ulimit -f` was reached";
  return std::nullopt;
}

// What a lack of memory or of files can do to a sound driver. It neither makes it spin nor miscompute.
bool mayComeOfShortage(const Outcome& outcome) {
  if (outcome.has(Excuse::Kind::Killed) || outcome.has(Excuse::Kind::LacksResources)) return true;
  const Overrun* overrun = outcome.because<Overrun>();
  const bool spun = overrun != nullptr && overrun->limit == Overrun::Limit::CpuTime;
  return outcome.isFault() && !spun && outcome.because<WrongValues>() == nullptr;
}

}  // namespace

void ruleOutHost(Outcome& outcome) {
  const bool isSuspect = mayComeOfShortage(outcome);
  if (!isSuspect && !outcome.isFault() && outcome.verdict != Verdict::Error) return;
  if (const std::optional<std::string> lack = process::lackOfTemporaryRoom()) throw HostFault(*lack);
  process::throwIfInterrupted();
  if (const std::optional<std::string> limit = isSuspect ? tightLimitBehind(outcome) : std::nullopt)
    outcome.excuse(Excuse::Kind::TightLimit, Verdict::Error, *limit);
}

void requireSupported(const Device& device) {
  const DeviceDescription& description = device.description;
  if (!description.isBigEndian && description.profile.deviceVersion >= 120) return;
  throw HostFault(
      device.name + (description.isBigEndian ? " is big-endian" : " has only " + description.version) +
      ", and clverdict judges little-endian devices from OpenCL 1.2 on; choose another with --device");
}

void rejectDevice(const std::string& name, const Outcome& ofProbe) {
  const Refusal* refusal = ofProbe.because<Refusal>();
  if (refusal != nullptr && refusal->beforeAnyProgram && !process::tightResourceLimit())
    throw HostFault(name + ": the device cannot be opened: " + reasonOf({.why = *refusal}));
  std::string message =
      name + " cannot run a trivial kernel on this machine, so no case is judged: " + reasonOf(ofProbe);
  if (const std::optional<std::string> limit = process::tightResourceLimit();
      limit && !ofProbe.has(Excuse::Kind::TightLimit))
    message += "\n" + *limit + ", which may be too little";
  if (const std::optional<std::string> folder = process::temporaryFolderWithoutExec())
    message += "\n" + *folder + " is mounted noexec, and some drivers run code from there; set TMPDIR";
  if (process::areWorkersConfined())
    message += "\nIf the driver needs files in an unusual place, try --no-sandbox";
  for (const std::string* log : {&ofProbe.details.buildLog, &ofProbe.details.standardError}) {
    if (!text::trimmed(*log).empty()) message += "\n" + text::abridged(text::trimmed(*log), kLogLimit);
  }
  throw HostFault(message);
}

}  // namespace clv::session
