// Keeps trouble with the machine from being recorded, for good, as a verdict.
#pragma once

#include <stdexcept>

#include "runner/model/device.h"
#include "runner/model/outcome.h"

namespace clv::session {

// No verdict can be trusted on this machine as it is, so the command must end. The message says what to do.
struct HostFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Makes it an `error` if a tight limit may have caused it. Throws HostFault if a full disk may have, and
// process::Interrupted if a signal did that is ending the whole run.
void ruleOutHost(Outcome& outcome);

// Throws HostFault for a device that the reference does not model.
void requireSupported(const Device& device);

// Throws HostFault, for a device that cannot run a trivial kernel.
[[noreturn]] void rejectDevice(const std::string& name, const Outcome& ofProbe);

}  // namespace clv::session
