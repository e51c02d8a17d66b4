// From a defined launch on the machine to the bytes that a device gets and the bytes that it may give back.
#pragma once

#include "runner/launch/attempt.h"
#include "runner/launch/plan.h"

namespace clv::launch {

Trial trialOf(const SearchSpace& space, const Attempt& attempt);
PlannedTrial planTrial(const SearchSpace& space, Attempt& attempt);

}  // namespace clv::launch
