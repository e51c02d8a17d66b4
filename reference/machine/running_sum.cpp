#include "reference/machine/running_sum.h"

#include <cmath>

#include "reference/numeric/regrouping.h"

namespace clv::machine {

bool RunningSum::take(const Lane& value) {
  const FloatSet set = regroupedSet(format_, value);
  if (value.kind > Kind::Floats || !set.isFinite()) {
    *this = RunningSum(format_);
    held_ = typical_ = value;
    return false;
  }
  const auto [lo, hi] = set.ends();
  const double before = typical_.isExact() ? decode(format_, typical_.bits) : 0;
  typical_ = Lane::exact(lo == hi && value.isExact() ? value.bits : encode(format_, lo + (hi - lo) / 2));
  magnitude_ += std::abs(lo - (std::isfinite(before) ? before : 0)) + (hi - lo);
  doubt_ += hi - lo;
  // Small whole numbers leave the last bits alone, and have one sum in every order.
  rounds_ |= lo != hi || (std::abs(lo) >= leastNormal(format_) && typical_.bits % 4 != 0);
  return true;
}

Lane RunningSum::typicalOf(const Lane& held) {
  held_.origin = held.origin;  // memory notes where a set was stored
  if (held == held_) return typical_;
  *this = RunningSum(format_);
  take(held);
  held_ = held;
  return typical_;
}

Lane RunningSum::replaceBy(const Lane& value, bool isContended) {
  if (!take(value)) return value;
  ++additions_;
  const double centre = decode(format_, typical_.bits);
  const double bound = doubt_ + (isContended && rounds_ ? additions_ * epsilonOf(format_) * magnitude_ : 0);
  return held_ = bound == 0 ? typical_
                            : laneOf(format_, FloatSet::between(
                                                  format_, roundTo(format_, centre - bound, Rounding::Down),
                                                  roundTo(format_, centre + bound, Rounding::Up)));
}

}  // namespace clv::machine
