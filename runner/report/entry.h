// What all of a report's formats say of a run, a device and a record.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runner/model/wording.h"
#include "runner/report/next_commands.h"
#include "runner/store/run.h"

namespace clv::report {

constexpr const char* kDisclaimer = "This is not a Khronos certification.";

struct Entry {
  const Record& record;
  std::string cause;  // of a fault, or why the case was not checked; empty for a pass
  bool isBenchmark = false;
  bool failsTheJob = false;
  bool isNewFault = false;
  std::vector<size_t> claims;  // those of its device that it tests
  NextCommands commands;
};

// What the cases of its group share: its finding, or else its cause.
const std::string& groupOf(const Entry& entry);
std::set<std::string> kindsOfHazards(const Outcome& outcome);
bool isPracticalPass(const Outcome& outcome);

Facts factsOf(const Device& device);
// How it is less than all that its inputs hold, such as "quick subset, filtered"; empty if it is not.
std::string limitsOf(const store::RunOptions& options);
// What was run, in a line, with no path.
std::string scopeOf(const store::Run& run);
// What a reader must know before trusting the totals.
std::vector<std::string> notesOf(const store::Run& run);

}  // namespace clv::report
