// From a sweep's counts to its verdict and figures, and to the lines that a terminal shows.
#pragma once

#include <string>

#include "runner/model/outcome.h"
#include "runner/tools/sweep/counts.h"
#include "runner/tools/sweep/inputs.h"

namespace clv::sweep {

// Throws std::logic_error if the counts miss a value, or the scalar reference does not confirm their
// examples.
Outcome outcomeOf(const Subject& subject, const Inputs& inputs, const Counts& counts);

// Indented, to follow the verdict's line. Empty unless the sweep reached its end.
std::string linesOf(const Outcome& outcome, double seconds);

}  // namespace clv::sweep
