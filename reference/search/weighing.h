// What a defined launch would show of a driver.
#pragma once

#include <vector>

#include "reference/search/attempt.h"

namespace clv::search {

struct Weight {
  size_t variety = 0;                    // about how many different values were changed
  std::vector<machine::Source> sources;  // of the pinned values, if the launch was traced
};

// Fills in the attempt's counts of values.
Weight weighOutputs(Attempt& attempt);
// And what it shows of each operation.
void observeOperations(const KernelUse& use, const std::vector<machine::Source>& sources, Attempt& attempt);

}  // namespace clv::search
