// Launches like a good one, which differ from it in one of the ways in which real launches do. Where there
// are several, each is milder than the one before, for a kernel that cannot take that.
#pragma once

#include <vector>

#include "reference/search/guess.h"

namespace clv::search {

// Another shape: a local size that is no power of two, and a global offset.
std::vector<Guess> withOddGroups(const SearchSpace& space, const Guess& guess);
// Groups as long as the kernel's local arrays and its bounds on ids, and the usual tiles of two dimensions.
std::vector<Guess> withOtherGroups(const SearchSpace& space, const Guess& guess);
// About eight times the work-items, since a slight error seldom changes a result that is rounded to a byte.
Guess withMoreGroups(Guess guess);
// Bounds of several times the range, loops over several tiles, and a remainder.
std::vector<Guess> withLargerSizes(const SearchSpace& space, const Guess& guess);
// Nothing unless this knob is a size that is 0, 1, or equal to an earlier one.
std::optional<Guess> withDistinctSize(const SearchSpace& space, Guess guess, size_t knob);
// Nothing unless the knob is compared, or divides. An unsigned one gets its top bit.
std::optional<Guess> withNegativeSize(const SearchSpace& space, Guess guess, size_t knob);
// Nothing unless the kernel tests the parameter for it.
std::optional<Guess> withNullBuffer(const SearchSpace& space, Guess guess, size_t parameter);

// Other data, and the same sizes: any bit pattern, then integers with ever fewer bits.
std::vector<Guess> withWideData(const SearchSpace& space, const Guess& guess);
// So few different values that many compare equal.
std::vector<Guess> withTies(const SearchSpace& space, const Guess& guess);
// Edge values, in ever fewer arguments.
std::vector<Guess> withEdgeValues(const SearchSpace& space, const Guess& guess, unsigned round);

}  // namespace clv::search
