// The one place where an outcome is put into words. They are for people: no code reads them back.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runner/model/case.h"
#include "runner/model/device.h"
#include "runner/model/diagnosis.h"
#include "runner/model/outcome.h"

namespace clv {

// One line; empty for a plain pass.
std::string reasonOf(const Outcome& outcome);
// "fail: out[3] is ..."
std::string verdictAndReasonOf(const Outcome& outcome);

// A line for each of the first wrong values, also those of a fault that did not come back.
std::vector<std::string> mismatchesOf(const Outcome& outcome);

// Without what the driver did.
std::string describe(const Excuse& excuse);
std::string describe(const Hazard& hazard);

// "binary", or "spirv, optimised by LLVM"
std::string describeRoute(const Program& program);

// With the finding, if it has one.
std::string describe(const Recognition& recognition);

using Facts = std::vector<std::pair<std::string, std::string>>;  // names and values; a value may be empty

// With names in lower case.
Facts factsOf(const Diagnosis& diagnosis);
// Of its first wrong value; none if that has no origin. A heading that is put before the source shifts its
// lines.
enum class Lines : uint8_t { Name, Leave };
Facts originFactsOf(const Outcome& outcome, Lines lines = Lines::Name);
// The same, a line each.
std::string originOf(const Outcome& outcome);

// "POCL_DEBUG=all POCL_WORK_GROUP_METHOD=cbs"
std::string describeVariables(const Device& device);
// "POCL_DEBUG was unset, and is now `all`", for each. Empty if they are alike, or if either is not known.
std::string changesOfVariables(const Device& before, const Device& after);

// The values of a sweep that have no error in ulps, and so no place in its histogram: how many of each kind.
struct UnmeasuredValues {
  std::string kind;
  uint64_t count = 0;
  bool areWrong = false;
};
std::vector<UnmeasuredValues> valuesBesideHistogram(const Outcome& swept);

// Completes "while ...".
std::string_view describe(Phase phase);

}  // namespace clv
