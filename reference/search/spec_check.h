// Finds the mistakes in a kernel's directives without running it.
#pragma once

#include "reference/search/search.h"

namespace clv::search {

// Throws std::invalid_argument for a spec that does not fit the kernel, as findPlan() would.
void checkSpecs(const SearchRequest& request);

}  // namespace clv::search
