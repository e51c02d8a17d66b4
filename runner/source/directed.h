// Gives a unit the options, variants and launches that its owner asks for.
#pragma once

#include <vector>

#include "reference/plan/directives.h"
#include "runner/source/unit.h"

namespace clv::source {

// A unit for each variant. The source speaks first, in directives or in piglit's format, and `outside`
// last. A mistake in the source's directives gives one unit with a problem.
std::vector<WorkUnit> applyDirectives(WorkUnit unit, const Directives& outside);

// Throws std::invalid_argument.
SideFile readSideFile(const std::string& path);

}  // namespace clv::source
