// What no query tells about a device, found by running small kernels on it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reference/program/profile.h"
#include "runner/device/driver.h"

namespace clv::device {

// Fills in the implementation-defined behaviour. What a failed probe cannot show stays open.
// Throws std::runtime_error if the device cannot be used at all.
void probeBehaviour(Driver& driver, Profile& profile, double seconds);

// Whether kernels cost markedly less in one program than in a program each. True if that cannot be measured.
bool probeSharing(Driver& driver, double seconds);

// A macro's integer value as text, "" if it is defined as something else, or nothing if it is not defined.
using MacroValues = std::map<std::string, std::optional<std::string>>;

// What the driver's compiler predefines under these options; nothing if the probe itself fails.
// A name in parentheses asks for the value of a constant that need not be a macro, such as an enumerator.
std::optional<MacroValues> probeMacros(Driver& driver, const std::set<std::string>& names,
                                       const std::vector<std::string>& options, double seconds);

}  // namespace clv::device
