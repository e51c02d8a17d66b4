// The one place where an outcome is put into words. They are for people: no code reads them back.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/model/outcome.h"

namespace clv {

// One line; empty for a plain pass.
std::string reasonOf(const Outcome& outcome);

// A line for each of the first wrong values, also those of a fault that did not come back.
std::vector<std::string> mismatchesOf(const Outcome& outcome);

// Without what the driver did.
std::string describe(const Excuse& excuse);
std::string describe(const Hazard& hazard);

// Completes "while ...".
std::string_view describe(Phase phase);

}  // namespace clv
