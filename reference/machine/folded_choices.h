// A compiler may turn a comparison and a choice between floats into a minimum, a maximum or a magnitude.
#pragma once

#include "reference/machine/object.h"
#include "reference/machine/prepared_kernel.h"

namespace clv::machine {

// Lets the floats that such a kernel stored be what those operations may give under the build's mode.
void allowFoldedChoices(const PreparedKernel& kernel, Object& object, const ir::Layout& element);

}  // namespace clv::machine
