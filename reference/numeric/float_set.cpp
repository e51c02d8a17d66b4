#include "reference/numeric/float_set.h"

#include <algorithm>
#include <cmath>

#include "reference/numeric/int_set.h"
#include "reference/numeric/regrouping.h"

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
  return lo <= value && value <= hi && (std::isinf(value) || (finiteLo <= value && value <= finiteHi));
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
    finiteLo = -kInfinity;
    finiteHi = kInfinity;
  }
  nan = nan || other.nan;
  positiveZero = positiveZero || other.positiveZero;
  negativeZero = negativeZero || other.negativeZero;
}

void FloatSet::addApart(const FloatSet& infinities) {
  if (!infinities.hasInterval()) return;
  const FloatInterval finite = finitePart(kF64);
  add(infinities);
  finiteLo = finite.lo;
  finiteHi = finite.hi;
}

FloatInterval FloatSet::finitePart(Format format) const {
  const FloatInterval part{std::max({lo, finiteLo, -greatestFinite(format)}),
                           std::min({hi, finiteHi, greatestFinite(format)})};
  return part.lo <= part.hi ? part : FloatInterval{kInfinity, -kInfinity};
}

FloatInterval FloatSet::ends() const {
  return positiveZero || negativeZero ? FloatInterval{std::min(lo, 0.0), std::max(hi, 0.0)}
                                      : FloatInterval{lo, hi};
}

FloatSet FloatSet::negated() const {
  return {-hi, -lo, nan, negativeZero, positiveZero, -finiteHi, -finiteLo};
}

FloatSet floatsOf(Format format, const Lane& lane) {
  if (lane.isExact()) return FloatSet::of(decode(format, lane.bits));
  if (lane.kind == Kind::Ints) return floatsOfBits(format, lane);
  if (lane.kind != Kind::Floats) return FloatSet::everything();

  if (lane.members & member::kCentred) return regroupedSet(format, lane);

  FloatSet set;
  if (lane.members & member::kInterval) {
    set = {lane.interval().lo, lane.interval().hi};
    // The ends of a wide half are floats.
    if (lane.flags & Lane::kWide) set = FloatSet::between(format, set.lo, set.hi);
  }
  set.nan = lane.members & member::kNan;
  set.positiveZero = lane.members & member::kPositiveZero;
  set.negativeZero = lane.members & member::kNegativeZero;
  if (lane.members & member::kNegativeInfinity) set.addApart(FloatSet::of(-kInfinity));
  if (lane.members & member::kPositiveInfinity) set.addApart(FloatSet::of(kInfinity));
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
  if (!set.hasInterval()) return Lane::floats(members, {});
  if (set.lo == set.hi || (set.finiteLo == -kInfinity && set.finiteHi == kInfinity))
    return Lane::floats(members, {set.lo, set.hi});

  const FloatInterval finite = set.finitePart(format);
  const int apart = (set.lo == -kInfinity ? member::kNegativeInfinity : 0) |
                    (set.hi == kInfinity ? member::kPositiveInfinity : 0);
  return finite.lo <= finite.hi ? Lane::floats(members | apart, finite)
                                : Lane::floats((members & ~member::kInterval) | apart, {});
}

}  // namespace clv
