// From the times of several runs to one figure. Pure functions.
#pragma once

#include <vector>

#include "runner/device/protocol.h"

namespace clv::bench {

// As Timing defines it, for at least one value.
double spreadOf(const std::vector<double>& values);

// Not if the driver keeps none, or if its events claim more time than passed on the host, or next to none of
// a long wait.
bool eventsAreCredible(const std::vector<device::RunTimes>& runs);

}  // namespace clv::bench
