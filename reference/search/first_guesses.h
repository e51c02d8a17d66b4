// The launches that the search starts from, by what the kernel does with its inputs.
#pragma once

#include <vector>

#include "reference/search/guess.h"

namespace clv::search {

// The likeliest first. The last ones have a single work-item.
std::vector<Guess> firstGuesses(const SearchSpace& space);

// The range that the first of them has.
void setUsualRange(const SearchSpace& space, Guess& guess);

// `guess` with other data and the same sizes: any bit pattern, then edge values in ever fewer arguments.
Guess withWideData(const SearchSpace& space, Guess guess);
enum class EdgeScope : uint8_t { Everything, AllButSizes, Floats };
Guess withEdgeValues(const SearchSpace& space, Guess guess, EdgeScope scope, unsigned round);

bool holdsFloats(const SearchSpace& space, const Guess& guess, size_t parameter);

}  // namespace clv::search
