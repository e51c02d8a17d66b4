// An application's launches, and the launches that the search adds around them.
#pragma once

#include <vector>

#include "reference/search/guess.h"

namespace clv::search {

// The same launch in the terms of the kernel's signature. Throws std::invalid_argument if it does not fit,
// as when this device's macros give the kernel other parameters.
LaunchSpec fitToKernel(const LaunchSpec& recorded, const SearchRequest& request);

// These two take a fitted launch, and leave some of it open. An application's data is often all zeros, or has
// no edge values, so the first keeps all else.
LaunchSpec withOtherData(const SearchSpace& space, LaunchSpec fitted);
// The second keeps only what the source was likely specialised for: the group, and the kinds of its
// arguments.
LaunchSpec withOtherSizes(const SearchSpace& space, LaunchSpec fitted);

}  // namespace clv::search
