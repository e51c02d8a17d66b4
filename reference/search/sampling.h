// A launch that is too large for the machine is judged on a sample of its work-groups.
#pragma once

#include <optional>

#include "reference/search/attempt.h"

namespace clv::search {

// Nothing unless `whole` ran out of steps or memory, and the request and the launch allow a sample.
std::optional<Attempt> attemptSample(const SearchSpace& space, const Attempt& whole);

// Of its groups, if it runs only a sample.
std::optional<double> shareOf(const Setup& setup);

}  // namespace clv::search
