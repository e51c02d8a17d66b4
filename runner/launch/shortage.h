// What a device lacks for every launch of a kernel.
#pragma once

#include <optional>
#include <string>

#include "runner/launch/guess.h"

namespace clv::launch {

std::optional<std::string> findShortage(const SearchSpace& space, const LaunchPin& pin);

}  // namespace clv::launch
