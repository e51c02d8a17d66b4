// Hashes of what goes to a device and of what comes back. Pure functions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/launch/plan.h"
#include "runner/store/digest.h"

namespace clv::pipeline {

// Empty for a plan with no trial.
std::string inputsHashOf(const launch::Plan& plan);

// Adds what a trial wrote and printed, apart from what differs from run to run on one
// driver: padding, addresses, and the order of atomics and of printed lines.
void addOutputs(store::Digest& digest, const launch::PlannedTrial& planned,
                const std::vector<launch::Bytes>& memory, std::string_view printed);

}  // namespace clv::pipeline
