// A preview of the inputs.
#pragma once

#include <deque>

#include "runner/source/sources.h"

namespace clv::source {

// Of the first sources, the request's number whose ids hash lowest with its seed, in their order. The choice
// does not depend on the format. Files that could not be read are all kept besides.
std::deque<Source> drawSample(Sources& sources, const InputRequest& request);

}  // namespace clv::source
