// The grounds on which a case can be other than a plain pass.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "reference/numeric/lane.h"
#include "reference/numeric/scalar.h"
#include "runner/base/process/ending.h"

namespace clv {

// How one value is wrong.
enum class Symptom : uint8_t {
  StrayWrite,  // where the kernel makes none
  Unwritten,   // it still has its initial value
  UnexpectedNan,
  MissingNan,
  Infinity,  // one too many or too few
  SignOfZero,
  NearMiss,  // a float that is slightly off
  OtherValue,
  PrintedText,
  LostInTransfer,
};

constexpr std::array<std::string_view, 10> kSymptomNames{
    "stray-write",  "unwritten", "unexpected-nan", "missing-nan",  "infinity",
    "sign-of-zero", "near-miss", "other-value",    "printed-text", "lost-in-transfer"};

// For a number in place of another.
inline Symptom symptomOfMiss(double seen, double due) {
  if (std::isinf(seen) != std::isinf(due)) return Symptom::Infinity;
  const bool fractional = seen != std::trunc(seen) || due != std::trunc(due);
  return fractional && std::abs(seen - due) < 1e-3 * std::abs(due) ? Symptom::NearMiss : Symptom::OtherValue;
}

// One that was read from a folder has only its symptom, and perhaps its type and the bits that were seen.
struct WrongValue {
  Symptom symptom = Symptom::OtherValue;
  // "out[3].position", or the call of a sweep. For printed text, how it differs from what is allowed.
  std::string place;
  std::string argument;  // whose memory it lies in
  size_t object = 0;     // among those of the trial
  uint64_t offset = 0;
  Scalar type = Scalar::U8;
  uint64_t seen = 0;
  Lane allowed;
  bool isInitialValue = false;
  bool isSecondResult = false;  // of a call that stores one
};

struct WrongValues {
  uint64_t count = 0;
  uint64_t strayWrites = 0;  // among them
  std::vector<WrongValue> first;
  std::string occasion;  // in a benchmark, which of its launches it was: "after a timed build"
  bool hasBits = true;   // in `first`; a folder of the first release has only symptoms
};

using process::Death;
using process::Overrun;

// An API call that returned an error.
struct Refusal {
  std::string call, error;        // such as clBuildProgram and CL_BUILD_PROGRAM_FAILURE
  bool lacksResources = false;    // an error that the specification allows at any time
  bool beforeAnyProgram = false;  // the device gave no context or no queue
  std::string message;            // the first error in the driver's log
};

// The device does not have something that the case requires.
struct Lack {
  std::string feature;
};

// What the reference or a reader of inputs found, or how our own code failed. It is only ever shown.
struct Finding {
  std::string text;
  std::string heading;  // what findings of its kind have in common, such as "out of bounds"; may be empty
};

// The case matches --skips. It may hang the machine, so a replay leaves it out too.
struct LeftOut {};

using Why = std::variant<std::monostate, WrongValues, Death, Overrun, Refusal, Lack, Finding, LeftOut>;

// Why something that the driver did counts neither against it nor for it.
struct Excuse {
  enum class Kind : uint8_t {
    LacksResources,
    NotPortable,     // the detail names the construct
    NeedsMemory,     // the detail says how much
    LargeProgram,    // too large to tell a slow compiler from a hung one
    LargeLaunch,     // likewise, for a benchmark's launch
    LongChain,       // likewise, for its loop
    UnjudgedLaunch,  // the reference has not run it, so it may be undefined
    DeviceUnavailable,
    Killed,          // by a signal from outside
    LostConnection,  // to a worker behind a launcher
    TightLimit,      // the detail names the host's limit
    OtherLaunches,   // than those of the run that is replayed
    NoTimeToWait,
    NoTimeToRetry,  // the detail is the first attempt's verdict
    // These make it a `warn`.
    ContestedRule,   // the detail says why the rule does not bind
    Unmodelled,      // the detail names the construct or the option
    Optimisable,     // LLVM's optimiser changes the result on the machine too
    PracticalBound,  // the specification gives none
    SampledLaunch,   // it may be undefined in the groups that the reference has not run
    BuiltEarlier,    // the source is at fault, but the detail names a version of this driver that took it
    // This makes it `unsupported`.
    Mistranslated,  // the detail says why the SPIR-V module cannot be trusted
  };

  Kind kind = Kind::LacksResources;
  std::string detail;
};

}  // namespace clv
