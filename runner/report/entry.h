// What all of a report's formats say of a run, a device and a record.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runner/store/run.h"

namespace clv::report {

constexpr const char* kDisclaimer = "This is not a Khronos certification.";

struct Entry {
  const Record& record;
  std::string cause;  // of a fault, or why the case was not checked; empty for a pass
  bool isBenchmark = false;
  bool failsTheJob = false;
};

using Facts = std::vector<std::pair<std::string, std::string>>;  // names and values; a value may be empty

Facts factsOf(const Device& device);
// What was run, in a line, with no path.
std::string scopeOf(const store::Run& run);
// What a reader must know before trusting the totals.
std::vector<std::string> notesOf(const store::Run& run);

// What follows `clverdict check --replay FOLDER` to repeat this record alone; empty if it has no program.
std::string rerunArguments(const store::Run& run, const Record& record);

}  // namespace clv::report
