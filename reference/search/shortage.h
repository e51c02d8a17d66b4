// What a device lacks for a kernel, whatever the launch.
#pragma once

#include <optional>
#include <string>

#include "reference/search/guess.h"

namespace clv::search {

std::optional<std::string> findShortage(const SearchSpace& space, const LaunchSpec& spec);

// What the program has too much of, so that a driver may refuse to build it: "9 constant arguments". Else
// empty.
std::string findExcess(const ir::Program& program, const Profile& profile);

}  // namespace clv::search
