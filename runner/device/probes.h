// What no query tells about a device, found by running small kernels on it. Each has `clverdict_probe` in its
// name, so that a test layer can spare it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reference/program/profile.h"
#include "runner/device/driver.h"
#include "runner/model/outcome.h"

namespace clv::device {

// A probe did not end, or, if `answer` is done, gave something that cannot be right.
struct ProbeFailure {
  Phase phase;
  Answer answer;
};

// Builds and launches a trivial kernel, and checks what it wrote. Throws ProbeFailure.
void probeHealth(Driver& driver, double seconds);

// The next three throw ProbeFailure only if the worker is killed from outside.

// Fills in the implementation-defined behaviour. What a failed probe cannot show stays open.
void probeBehaviour(Driver& driver, Profile& profile, double seconds);

// The largest work-group of a trivial kernel, which can be far below the device's.
std::optional<uint64_t> probeGroupSize(Driver& driver, double seconds);

// What small kernels gain by sharing, if anything.
enum class Sharing : uint8_t { None, Program, Kernel };
Sharing probeSharing(Driver& driver, double seconds);

// A macro's integer value as text, "" if it is defined as something else, or nothing if it is not defined.
using MacroValues = std::map<std::string, std::optional<std::string>>;

// What the driver's compiler predefines under these options. Throws ProbeFailure.
// A name in parentheses asks for the value of a constant that need not be a macro, such as an enumerator.
MacroValues probeMacros(Driver& driver, const std::set<std::string>& names,
                        const std::vector<std::string>& options, double seconds);

}  // namespace clv::device
