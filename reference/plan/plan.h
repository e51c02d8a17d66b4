// The trials found for one kernel, each with everything that the specification allows it to leave behind.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/builtins/printf.h"
#include "reference/numeric/lane.h"
#include "reference/plan/hazard.h"
#include "reference/plan/launch_spec.h"
#include "reference/plan/origin.h"
#include "reference/plan/trial.h"
#include "reference/program/signature.h"

namespace clv {

// A value with more than one allowed bit pattern.
struct LooseValue {
  uint64_t offset = 0;
  Scalar type = Scalar::U8;
  Lane allowed;
};

struct ByteRange {
  uint64_t begin = 0, end = 0;
};

// Values that lie side by side, and stay together.
using ValueRecord = std::vector<uint64_t>;

struct AllowedMemory {
  std::string name;    // the parameter's
  ir::Layout element;  // for naming and printing what lies at an offset
  Bytes exact;         // the whole object, apart from what `loose` covers; empty if nothing is written
  std::vector<LooseValue> loose;   // by offset, disjoint
  std::vector<ByteRange> written;  // by offset, disjoint; all else must keep its initial contents
  // Sorted. If there are any, the values of `loose` that depend on the order of atomics are these, in any
  // order.
  std::vector<ValueRecord> permuted;
  uint64_t openBytes = 0;  // below this offset, groups outside the sample may write whatever is not `written`
};

struct PlannedTrial {
  Trial trial;
  std::vector<AllowedMemory> allowed;  // one for each of trial.memory
  std::vector<builtins::Printed> printed;
  LaunchSpec spec;         // fixes this very trial
  uint64_t steps = 0;      // what the reference spent, as a measure for time limits
  bool mayNotEnd = false;  // under a waiver, a loop may go on for ever
  // To bound a plan's memory, it has only its spec and steps. A plan for its spec alone has the rest.
  bool isDeferred = false;
  // The share of its groups that the machine ran, if not all. The launch may then be undefined after all.
  std::optional<double> sampled;
  bool isAdded = false;  // by the search, around those of an application
};

struct RecordedLaunches {
  uint32_t kept = 0;
  uint32_t judged = 0;  // those that are defined, and pin something that the kernel computed
};

struct Plan {
  // The verdict if the driver builds the kernel and gets every trial right.
  enum class Outlook : uint8_t { Pass, Skip, Undefined, Undetermined, Unsupported };
  Outlook outlook = Outlook::Undetermined;
  std::string reason;                // one line, unless Pass
  std::string heading;               // what reasons of its kind share; may be empty
  std::string diagnostic;            // the same at length, in the manner of a compiler
  std::vector<PlannedTrial> trials;  // every one is defined, and must be run whatever the outlook

  // The fields of results.jsonl, over all trials.
  uint64_t workItems = 0;
  double coverage = 0;
  double checked = 0;
  double observed = 0;
  bool practical = false;
  std::optional<double> sampled;  // the least
  RecordedLaunches recorded;
  std::vector<Hazard> hazards;
  std::optional<Origin> origin;  // if one was asked for, and a work-item stores there
  std::string inputsHash;        // of the trials, which the planner's worker adds
};

}  // namespace clv
