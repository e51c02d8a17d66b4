// Gives a unit the options, variants and launches that its owner asks for.
#pragma once

#include <vector>

#include "runner/dataset/unit.h"
#include "runner/launch/directives.h"

namespace clv::dataset {

// A unit for each variant. The source speaks first, in directives or in piglit's format, and `outside`
// last. A mistake in the source's directives gives one unit with a problem.
std::vector<WorkUnit> applyDirectives(WorkUnit unit, const launch::Directives& outside);

// Throws std::invalid_argument.
launch::SideFile readSideFile(const std::string& path);

}  // namespace clv::dataset
