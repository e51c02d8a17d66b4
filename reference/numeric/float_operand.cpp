#include "reference/numeric/float_operand.h"

#include <algorithm>
#include <cmath>
#include "reference/numeric/regrouping.h"

namespace clv {

FloatSet carriedBy(Format format, const Lane& lane) {
  if (!(lane.flags & Lane::kWide)) return floatsOf(format, lane);
  if (!lane.isExact()) return floatsOf(kF32, lane);
  FloatSet set = floatsOf(format, lane);
  set.add(lane.wideEnds().lo);
  set.add(lane.wideEnds().hi);
  return set;
}

Lane wideHalf(const FloatSet& halves, const FloatSet& floats) {
  Lane lane = laneOf(kF16, halves);
  FloatSet all = halves;
  all.add(floats);
  if (!all.hasInterval() || (all == halves && all.lo == all.hi)) return lane;
  if (lane.isExact()) {
    lane.keep(WideEnds{static_cast<float>(all.lo), static_cast<float>(all.hi)});
  } else {
    lane = laneOf(kF32, all);
    lane.flags = Lane::kWide;
  }
  return lane;
}

FloatSet operandOf(Format format, const FloatMode& mode, const Lane& lane) {
  FloatSet set = lane.flags & Lane::kRegroupable ? regroupedSet(format, lane) : carriedBy(format, lane);
  const bool flushes =
      mode.of(format).mayFlush && set.lo < leastNormal(format) && set.hi > -leastNormal(format);
  if (flushes || (mode.noSignedZeros && (set.positiveZero || set.negativeZero))) {
    set.positiveZero = set.negativeZero = true;
  }
  return set;
}

void freeZeroSigns(const FloatMode& mode, FloatSet& result) {
  if (result.negativeZero && (mode.noSignedZeros || mode.embedded)) result.positiveZero = true;
  if (result.positiveZero && mode.noSignedZeros) result.negativeZero = true;
}

std::optional<Lane> withoutNonFinite(Format format, const FloatMode& mode, const FloatSet& values) {
  if (!mode.finiteOnly && mode.of(format).infNan) return std::nullopt;
  if (values.isFinite()) return std::nullopt;
  if (!mode.finiteOnly) return Lane::unknown(Cause::ImplementationDefined);
  const bool mayBeFinite =
      values.positiveZero || values.negativeZero || values.lo < values.hi || std::isfinite(values.lo);
  return Lane::voided(mayBeFinite ? Cause::PossiblyUndefined : Cause::OutsideDomain);
}

Pieces piecesOf(Format format, const FloatSet& set) {
  const double least = leastSubnormal(format);
  const FloatInterval finite = set.finitePart(format);
  Pieces pieces;
  auto addWithin = [&](double lo, double hi) {
    if (lo <= hi && set.lo <= hi && set.hi >= lo) pieces.push({std::max(set.lo, lo), std::min(set.hi, hi)});
  };
  addWithin(-kInfinity, -kInfinity);
  addWithin(finite.lo, std::min(finite.hi, -least));
  if (set.negativeZero) pieces.push({-0.0, -0.0});
  if (set.positiveZero) pieces.push({0.0, 0.0});
  addWithin(std::max(finite.lo, least), finite.hi);
  addWithin(kInfinity, kInfinity);
  return pieces;
}

void addMagnitudes(Format format, bool negative, double least, double greatest, FloatSet& set) {
  FloatSet magnitudes{.positiveZero = least == 0};
  if (greatest > 0) {
    magnitudes.lo = std::max(least, leastSubnormal(format));
    magnitudes.hi = greatest;
  }
  set.add(negative ? magnitudes.negated() : magnitudes);
}

void addRounded(Format format, const FormatSupport& support, std::optional<Rounding> rounding, Piece numbers,
                FloatSet& set) {
  const bool negative = std::signbit(numbers.lo);
  const double inner = negative ? numbers.hi : numbers.lo;
  const double outer = negative ? numbers.lo : numbers.hi;
  // A device that truncates may still fold constants to nearest.
  const Rounding inward = rounding.value_or(support.truncates ? Rounding::TowardZero : Rounding::NearestEven);
  addMagnitudes(format, negative, std::abs(roundTo(format, inner, inward)),
                std::abs(roundTo(format, outer, rounding.value_or(Rounding::NearestEven))), set);
  // What counts is the value before rounding, and the least normal double may have come from below.
  const bool subnormal =
      format.bits == 64 ? std::abs(inner) <= leastNormal(format) : std::abs(inner) < leastNormal(format);
  if (support.mayFlush && subnormal) set.positiveZero = set.negativeZero = true;
}

}  // namespace clv
