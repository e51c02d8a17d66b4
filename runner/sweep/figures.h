// From a sweep's counts to its verdict and figures, and to the lines that a terminal shows.
#pragma once

#include <string>

#include "runner/judge/verdict.h"
#include "runner/sweep/counts.h"
#include "runner/sweep/inputs.h"

namespace clv::sweep {

// Throws std::logic_error if the counts miss a value, or the scalar reference does not confirm their
// examples.
judge::Outcome outcomeOf(const Subject& subject, const Inputs& inputs, const Counts& counts);

// Indented, to follow the verdict's line. Empty unless the sweep reached its end.
std::string linesOf(const judge::Outcome& outcome, double seconds);

}  // namespace clv::sweep
