// For floats that pass through a builtin unchanged, unless it flushes them or quiets a NaN.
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

// Signalling NaNs need not be supported, so one may come back as another NaN.
inline Lane orQuieted(Scalar type, const Lane& lane) {
  if (!isFloat(type) || (!lane.isExact() && lane.kind != Kind::Ints)) return lane;
  const Format format = formatOf(type);
  if (lane.isExact() && (lane.bits >> (format.precision - 2) & 1) != 0) return lane;  // the quiet bit
  const FloatSet set = floatsOf(format, lane);
  return set.nan ? laneOf(format, set) : lane;
}

}  // namespace clv::builtins
