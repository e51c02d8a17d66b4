// From a defined launch on the machine to the bytes that a device gets and the bytes that it may give back.
#pragma once

#include "reference/plan/plan.h"
#include "reference/search/attempt.h"

namespace clv::search {

Trial trialOf(const SearchSpace& space, const Attempt& attempt);
PlannedTrial planTrial(const SearchSpace& space, Attempt& attempt);

Bytes bytesOf(const Contents& contents, uint64_t size);
// Its arguments in memory are yet to be given their views.
Launch launchOf(const SearchSpace& space, const Attempt& attempt);
AllowedMemory allowedIn(machine::Object& object, const ir::Layout& layout, const Bytes& initial);

}  // namespace clv::search
