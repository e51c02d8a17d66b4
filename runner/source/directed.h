// Gives a case the options, variants and launches that its owner asks for.
#pragma once

#include <vector>

#include "reference/plan/directives.h"
#include "runner/model/case.h"

namespace clv::source {

// A case for each variant. The source speaks first, in directives or in piglit's format, and `outside`
// last. A mistake in the source's directives gives one that is settled. `options` follow all others.
std::vector<Case> applyDirectives(Case input, const Directives& outside,
                                  const std::vector<std::string>& options = {});

// Throws std::invalid_argument.
SideFile readSideFile(const std::string& path);

}  // namespace clv::source
