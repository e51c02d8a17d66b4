// Enlarges a defined launch for as long as the machine finds that it stays defined and does more work.
#pragma once

#include "reference/search/explorer.h"
#include "reference/search/timed_plans.h"

namespace clv::search {

// Keeps the local size. The result costs about `growth.steps` at most, and is `start` if nothing larger will
// do.
AttemptRef grow(const SearchSpace& space, AttemptRef start, Growth growth);

}  // namespace clv::search
