// From the times of several runs to one figure. Pure functions.
#pragma once

#include <vector>

#include "runner/device/protocol.h"

namespace clv::bench {

// `share` is from 0 to 1, and there is at least one value.
double percentile(std::vector<double> values, double share);
inline double median(std::vector<double> values) { return percentile(std::move(values), 0.5); }
// As judge::Timing defines it.
double spreadOf(const std::vector<double>& values);

// Not if the driver keeps none, or if its events claim more time than passed on the host.
bool eventsAreCredible(const std::vector<device::RunTimes>& runs);

}  // namespace clv::bench
