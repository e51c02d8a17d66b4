// Explains one value that a launch stores.
//
// One run finds the work-item that stores it. A second runs just that one, and keeps every operation behind
// the value. The driver shows only the end of that chain, so the operation at fault is a guess: drivers go
// wrong in builtins more than in conversions and divisions, in those more than in the rest, and at special
// operands most of all.
#pragma once

#include <optional>

#include "reference/machine/machine.h"
#include "reference/plan/origin.h"
#include "reference/plan/trial.h"

namespace clv::search {

// `launch` is the same as `invocation`, and says which objects of the trial its arguments are.
std::optional<Origin> findOrigin(const machine::PreparedKernel& kernel, machine::Invocation invocation,
                                 const Launch& launch, TrialPlace place);

}  // namespace clv::search
