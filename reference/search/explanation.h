// Why a kernel has no launch that passes: in one line, and at length in the manner of a compiler.
#pragma once

#include <string>

#include "reference/search/attempt.h"

namespace clv::search {

struct Explanation {
  std::string reason;
  std::string diagnostic;
  std::string heading;  // as Plan has it
};

// For an attempt with a finding.
Explanation explainFinding(const SearchSpace& space, const Attempt& attempt);
// For a defined attempt that changes no pinned value.
Explanation explainNothingPinned(const SearchSpace& space, const Attempt& attempt);

// The same, without the note that gives the launch.
Explanation explainFinding(const SearchRequest& request, const machine::Finding& finding,
                           const NDRange& range);
Explanation explainNothingPinned(const SearchRequest& request, const Attempt& attempt);

}  // namespace clv::search
