// Tells one fault from another.
#pragma once

#include "runner/model/outcome.h"

namespace clv::repro {

// Whether `later`, which a smaller kernel shows, may well be the fault of `original`.
bool isSameFault(const Outcome& original, const Outcome& later);

}  // namespace clv::repro
