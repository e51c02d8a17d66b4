// A compiler may turn a comparison and a choice between floats into a minimum, a maximum or a magnitude.
#pragma once

#include "reference/search/attempt.h"

namespace clv::search {

// Lets the floats that such a kernel stored be what those operations may give under the build's mode.
void allowFoldedChoices(const machine::PreparedKernel& kernel, Attempt& attempt);

}  // namespace clv::search
