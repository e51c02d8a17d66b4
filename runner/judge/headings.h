// The lines under which reports group cases. They are for people: no code reads them back.
#pragma once

#include <string>

#include "runner/judge/causes.h"

namespace clv::judge {

std::string headingOf(const LikelyCause& cause);

// Why a case that is neither a pass nor a fault was not checked, or is only a `warn`.
std::string whyUnchecked(const Outcome& outcome);

}  // namespace clv::judge
