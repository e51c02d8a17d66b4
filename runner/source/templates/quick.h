// Which generated cases `--quick` takes. It goes by their ids alone.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runner/source/templates/template.h"

namespace clv::source {

// With `isFiltered` every subject has a case, since the user may have asked for any.
std::set<std::string> quickIdsOf(const std::vector<templates::Instance>& cases, bool isFiltered);

}  // namespace clv::source
