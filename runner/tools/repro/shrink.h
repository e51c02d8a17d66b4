// From a driver's fault to a small kernel and launch that show it. It needs no run folder.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <stdexcept>

#include "runner/device/delivery.h"
#include "runner/model/diagnosis.h"
#include "runner/tools/repro/reducer.h"

namespace clv::repro {

struct Request {
  Conditions conditions;  // its device need not have been probed
  // Without a launch, those that `run` would find are tried.
  Case faulty;
  // What the driver did with it before. It stands in if the time is up before the fault has been seen again.
  std::optional<Outcome> known;
  double seconds = 300;
  std::function<void(const Evidence&)> onProgress;  // for the original, and each smaller one
};

// What another device must have for the allowed results to hold there too.
struct Needs {
  std::vector<std::string> features;  // extensions and feature macros
  bool subnormals = false;            // in float
};

struct Reproducer {
  enum class End : uint8_t { Smallest, TimeIsUp, Interrupted };
  End end = End::Smallest;
  bool confirmed = false;  // alone in a fresh worker
  Evidence evidence;
  device::Delivery module;  // what the driver got of it, if that was SPIR-V
  Needs needs;
  // The same fault without the arguments that piglit cannot pass, if the evidence has such.
  std::optional<Evidence> forPiglit;
  Effort effort;
  std::set<std::string> recordedArguments;  // those that may still hold some of an application's data

  std::string driver, deviceName, platform;
  std::string variables;      // the driver's own, as `NAME=value` words
  double timeoutSeconds = 0;  // after which the driver counts as hung

  // These come with a record.
  std::optional<Diagnosis> diagnosis;
  std::string otherSymptom;  // how the case goes wrong otherwise than in its run; empty if it does not
};

struct NotReproduced : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws NotReproduced, or process::Interrupted if that comes before the fault has been seen. After it, an
// interrupt gives the best so far.
Reproducer shrink(const Request& request);

}  // namespace clv::repro
