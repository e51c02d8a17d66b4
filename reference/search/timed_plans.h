// Launches that are large enough to be worth timing.
#pragma once

#include "reference/search/search.h"

namespace clv::search {

struct Growth {
  uint64_t steps = 100'000'000;
  bool lengthensLoops = true;
};

// The first spec, a launch or a sequence, as one trial that the machine has not run, so nothing is `allowed`.
// The outlook is Pass, or Skip if the device lacks something. Throws std::invalid_argument if the spec leaves
// open a range, a count, or anything that the kernel reads.
Plan stagePlan(const SearchRequest& request);

// The first trial of findPlan(), alone, and enlarged while it stays defined and costs `growth.steps` at most.
// The outlook is that of this trial, which may pin less than the small one did. A sequence stays as it is.
Plan growPlan(const SearchRequest& request, Growth growth = {});

}  // namespace clv::search
