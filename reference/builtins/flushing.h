// For values that pass through a builtin unchanged, unless it flushes them.
#pragma once

#include <cmath>

#include "reference/numeric/float_set.h"

namespace clv::builtins {

// `set`, with both zeros if it holds a subnormal.
inline FloatSet orFlushed(Format format, FloatSet set) {
  const double leastNormal = std::ldexp(1.0, format.emin);
  if (set.hasInterval() && set.lo < leastNormal && set.hi > -leastNormal) {
    set.positiveZero = set.negativeZero = true;
  }
  return set;
}

}  // namespace clv::builtins
