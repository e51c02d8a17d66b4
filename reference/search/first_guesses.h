// The launches that the search starts from, by what the kernel does with its inputs.
#pragma once

#include <vector>

#include "reference/search/guess.h"

namespace clv::search {

// The likeliest first. The last ones have a single work-item.
std::vector<Guess> firstGuesses(const SearchSpace& space);

// The range that the first of them has.
void setUsualRange(const SearchSpace& space, Guess& guess);

// Of those that the device has for an image argument, the nearest to four channels of this size.
ImageFormat pickFormat(const SearchSpace& space, size_t parameter, unsigned channelBytes);
bool holdsFloats(const SearchSpace& space, const Guess& guess, size_t parameter);

}  // namespace clv::search
