// Sums and quotient bounds that lose nothing to the host's own rounding.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "reference/numeric/format.h"
#include "reference/numeric/int_ops.h"

namespace clv {

// The number `value + rest`, where `rest` is at most half a unit of `value` as a float.
struct Unrounded {
  double value;
  double rest = 0;
};

inline Unrounded twoSum(double a, double b) {
  const double sum = a + b;
  if (std::abs(a) < std::abs(b)) std::swap(a, b);
  return {sum, b - (sum - a)};
}

// The same without a branch, for numbers far below the greatest double.
inline Unrounded twoSumOfFloats(double a, double b) {
  const double sum = a + b, partOfB = sum - a;
  return {sum, (a - (sum - partOfB)) + (b - partOfB)};
}

// Rounded to odd, which any later rounding to a narrower format treats as it would the exact number. It is
// finite.
inline double toOdd(Unrounded number) {
  const auto bits = std::bit_cast<uint64_t>(number.value);
  const uint64_t isInexact = number.rest != 0 ? 1 : 0,
                 isNearerZero = (bits ^ std::bit_cast<uint64_t>(number.rest)) >> 63;
  return std::bit_cast<double>((bits - (isInexact & isNearerZero)) | isInexact);
}

inline double oddSum(double a, double b) {
  const Unrounded sum = twoSum(a, b);
  return std::isfinite(sum.value) ? toOdd(sum) : sum.value;
}

// Rounded once to the nearest double, by Boldo and Melquiond's method. `a.value + b` must not overflow.
inline double nearestSum(Unrounded a, double b) {
  const Unrounded sum = twoSum(a.value, b);
  return sum.value + oddSum(sum.rest, a.rest);
}

// How far below a value of the format a number can lie and still round to it.
inline double slackBelow(Format format, double value) {
  const double outward = std::bit_cast<double>(std::bit_cast<uint64_t>(value) + 1);
  return std::max(ulpAt(format, value > 0 ? value : outward) / 2, leastSubnormal(kF64));
}
inline double slackAbove(Format format, double value) { return slackBelow(format, -value); }

// The numbers within `ulps` of some magnitude from `least` to `greatest`. For half and float.
inline Bounds<double> withinUlps(Format format, double least, double greatest, double ulps) {
  double lo = least - ulps * ulpAt(format, least);
  // The unit doubles just above a power of two, so the error may reach lower from there.
  const double power = std::bit_cast<double>((std::bit_cast<uint64_t>(least) + maskOf(52)) & ~maskOf(52));
  if (power < greatest) lo = std::min(lo, power - ulps * ulpAt(format, 2 * power));
  return {lo, greatest + ulps * ulpAt(format, greatest)};
}

}  // namespace clv
