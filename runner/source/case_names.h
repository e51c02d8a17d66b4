// The parts of case ids.
#pragma once

#include <string>
#include <vector>

#include "runner/source/unit.h"

namespace clv::source {

// The kernels and sequences that are the cases of a unit without members, given the kernels of its source.
// With no kernel, there is one empty name.
std::vector<std::string> caseNamesOf(const WorkUnit& unit, std::vector<std::string> kernels);

// For the first, second and later of those that would have this id.
inline std::string copyId(const std::string& id, int copy) {
  return copy == 1 ? id : id + "~" + std::to_string(copy);
}

}  // namespace clv::source
