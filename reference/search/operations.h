// The operations that `observed` counts.
#pragma once

#include <vector>

#include "reference/search/usage.h"

namespace clv::search {

// Without those that no input can reach, and those whose result nothing uses, which any compiler drops.
std::vector<Operation> operationsOf(const machine::PreparedKernel& kernel);

}  // namespace clv::search
