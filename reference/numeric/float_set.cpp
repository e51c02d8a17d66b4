#include "reference/numeric/float_set.h"

#include <algorithm>
#include <cmath>

#include "reference/numeric/int_set.h"

namespace clv {
namespace {

FloatSet floatsOfBits(Format format, const Lane& lane) {
  const uint64_t sign = signBitOf(format.bits);
  const uint64_t infinity = encode(format, kInfinity);
  FloatSet set;
  for (const Run run : runsOf(format.bits, lane)) {
    const uint64_t lo = run.lo & ~sign;
    const uint64_t hi = run.hi & ~sign;
    auto add = [&](uint64_t magnitude) { set.add(decode(format, magnitude | (run.lo & sign))); };
    add(lo);
    add(hi);
    if (lo == 0 && hi > 0) add(1);
    if (lo < infinity && hi > infinity) add(infinity);
  }
  return set;
}

}  // namespace

FloatSet FloatSet::of(double value) {
  FloatSet set;
  set.add(value);
  return set;
}

FloatSet FloatSet::between(Format format, double from, double to) {
  FloatSet set;
  set.positiveZero = set.negativeZero = from <= 0 && to >= 0;
  double first = roundTo(format, from, Rounding::Up);
  double last = roundTo(format, to, Rounding::Down);
  if (first == 0) first = leastSubnormal(format);
  if (last == 0) last = -leastSubnormal(format);
  if (first <= last) {
    set.lo = first;
    set.hi = last;
  }
  return set;
}

FloatSet FloatSet::everything() { return {-kInfinity, kInfinity, true, true, true}; }

bool FloatSet::contains(double value) const {
  if (std::isnan(value)) return nan;
  if (value == 0) return std::signbit(value) ? negativeZero : positiveZero;
  return lo <= value && value <= hi;
}

void FloatSet::add(double value) {
  if (std::isnan(value)) {
    nan = true;
  } else if (value == 0) {
    (std::signbit(value) ? negativeZero : positiveZero) = true;
  } else {
    add(FloatSet{value, value});
  }
}

void FloatSet::add(const FloatSet& other) {
  if (other.hasInterval()) {
    const bool merges = hasInterval();
    lo = merges ? std::min(lo, other.lo) : other.lo;
    hi = merges ? std::max(hi, other.hi) : other.hi;
  }
  nan = nan || other.nan;
  positiveZero = positiveZero || other.positiveZero;
  negativeZero = negativeZero || other.negativeZero;
}

FloatSet FloatSet::negated() const { return {-hi, -lo, nan, negativeZero, positiveZero}; }

FloatSet floatsOf(Format format, const Lane& lane) {
  if (lane.isExact()) return FloatSet::of(decode(format, lane.bits));
  if (lane.kind == Kind::Ints) return floatsOfBits(format, lane);
  if (lane.kind != Kind::Floats) return FloatSet::everything();

  FloatSet set;
  if (lane.members & member::kInterval) {
    set = {lane.interval().lo, lane.interval().hi};
    // The ends of a wide half are floats.
    if (lane.flags & Lane::kWide) set = FloatSet::between(format, set.lo, set.hi);
  }
  set.nan = lane.members & member::kNan;
  set.positiveZero = lane.members & member::kPositiveZero;
  set.negativeZero = lane.members & member::kNegativeZero;
  return set;
}

Lane laneOf(Format format, const FloatSet& set) {
  const auto members = static_cast<uint8_t>(
      (set.hasInterval() ? member::kInterval : 0) | (set.nan ? member::kNan : 0) |
      (set.positiveZero ? member::kPositiveZero : 0) | (set.negativeZero ? member::kNegativeZero : 0));
  if (members == 0) return Lane::voided(Cause::OutsideDomain);
  if (members == member::kPositiveZero) return Lane::exact(0);
  if (members == member::kNegativeZero) return Lane::exact(signBitOf(format.bits));
  if (members == member::kInterval && set.lo == set.hi) return Lane::exact(encode(format, set.lo));
  return Lane::floats(members, set.hasInterval() ? FloatInterval{set.lo, set.hi} : FloatInterval{});
}

}  // namespace clv
