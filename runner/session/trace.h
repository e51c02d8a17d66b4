// A hash of what comes back from a device.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reference/plan/plan.h"
#include "runner/base/digest.h"

namespace clv::session {

// Adds what a trial wrote and printed, apart from what differs from run to run on one
// driver: padding, addresses, and the order of atomics and of printed lines.
void addOutputs(Digest& digest, const PlannedTrial& planned, const std::vector<Bytes>& memory,
                std::string_view printed);

}  // namespace clv::session
