// Float arithmetic for any operands and any mode. floatBinary falls back on it.
#pragma once

#include "reference/numeric/float_ops.h"

namespace clv {

// The error allowed in a quotient, in ulps; 0 when it is correctly rounded.
constexpr double divisionUlps(Format format, const FloatMode& mode) {
  if (format.bits == 16) return 1;
  if (format.bits == 64 || mode.correctlyRoundedDivideSqrt) return 0;
  return mode.embedded ? 3 : 2.5;
}

// Below this, what rounding takes from a product of doubles may not be a double.
constexpr double kLeastSplitProduct = 0x1p-968;

Lane generalBinary(FloatOp op, Format format, const FloatMode& mode, const Lane& a, const Lane& b,
                   Contraction contraction);

}  // namespace clv
