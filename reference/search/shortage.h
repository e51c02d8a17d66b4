// What a device lacks for every launch of a kernel.
#pragma once

#include <optional>
#include <string>

#include "reference/search/guess.h"

namespace clv::search {

std::optional<std::string> findShortage(const SearchSpace& space, const LaunchSpec& spec);

}  // namespace clv::search
