// Launches whose work-items the driver may arrange in more than one way. Each is run in several, and what
// they leave behind is compared.
#pragma once

#include "reference/search/attempt.h"

namespace clv::search {

// For a null local size. Gives the attempt a finding, unless each size that a driver may pick is defined and
// has the same result.
void requireSameInEveryGroup(const SearchSpace& space, machine::Invocation invocation, Attempt& attempt);

// For atomics whose results the machine had to leave open. A buffer that comes out the same in several orders
// of the work-items is expected in any, and one that holds the same values in other places is expected to be
// a permutation. That is no proof, so it is only a practical bound.
void compareOrders(const SearchSpace& space, machine::Invocation invocation, Attempt& attempt);

}  // namespace clv::search
