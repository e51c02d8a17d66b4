// How far two figures of one benchmark may lie apart by chance. docs/report.md gives the rule.
#pragma once

#include <vector>

#include "runner/judge/verdict.h"

namespace clv::report {

// The noise that the benchmarks of one device show between two runs, from the logarithm of each one's ratio
// of rates. Zero if they are too few to tell.
double scatterOf(std::vector<double> logRatios);

// The share by which the greater rate may exceed the lesser: 0.25 allows a factor of 1.25 either way.
double noiseOf(const judge::Timing& before, const judge::Timing& after, double scatter);

}  // namespace clv::report
