#include <algorithm>
#include <cmath>

#include "reference/numeric/float_operand.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_set.h"
#include "reference/numeric/regrouping.h"

namespace clv {
namespace {

Lane intToInt(const Conversion& conversion, const Lane& lane) {
  const unsigned from = bitsOf(conversion.from);
  const unsigned to = bitsOf(conversion.to);
  if (!conversion.saturate) {
    if (to < from) return truncate(from, to, lane);
    return isSignedInt(conversion.from) ? signExtend(from, to, lane) : zeroExtend(from, to, lane);
  }
  const auto limits = limitsOf(conversion.to);
  IntSet result(to);
  for (const Run run : runsOf(from, lane)) {
    const auto values = valuesOf(from, isSignedInt(conversion.from), run);
    result.add(std::clamp(values.lo, limits.lo, limits.hi), std::clamp(values.hi, limits.lo, limits.hi));
  }
  result.blame(lane);
  return result.lane();
}

// Rounds in integers, because a 64-bit value would be rounded twice on its way through a double.
double roundInteger(Format format, Int128 value, Rounding rounding) {
  const bool negative = value < 0;
  const auto magnitude = static_cast<uint64_t>(negative ? -value : value);
  const int dropped = std::max(static_cast<int>(std::bit_width(magnitude)) - format.precision, 0);
  uint64_t kept = magnitude >> dropped;
  if (const uint64_t rest = magnitude & maskOf(dropped); rest != 0) {
    const uint64_t half = uint64_t{1} << (dropped - 1);
    const bool nearestIsAway = rest > half || (rest == half && (kept & 1));
    if (rounding == Rounding::NearestEven ? nearestIsAway
                                          : rounding == (negative ? Rounding::Down : Rounding::Up))
      ++kept;
  }
  const double rounded = static_cast<double>(kept) * powerOfTwo(dropped);
  return roundTo(format, negative ? -rounded : rounded, rounding);
}

Lane intToFloat(const Conversion& conversion, const FloatMode& mode, const Lane& lane) {
  const Format format = formatOf(conversion.to);
  const unsigned bits = bitsOf(conversion.from);
  const bool isSigned = isSignedInt(conversion.from);
  if (lane.isExact() && format.bits != 16 && (lane.bits != 0 || !mode.noSignedZeros)) {
    const Int128 value = valuesOf(bits, isSigned, {lane.bits, lane.bits}).lo;
    if (const Int128 limit = int64_t{1} << format.precision; value >= -limit && value <= limit) {
      return Lane::exact(encode(format, static_cast<double>(static_cast<int64_t>(value))));
    }
  }
  if (isOpaque(lane) && bits > 1) return opaqueResult(lane);

  FloatSet result;
  for (const Run run : runsOf(bits, lane)) {
    const auto values = valuesOf(bits, isSigned, run);
    if (values.lo == 0 && values.hi > 0) result.add(1.0);
    for (const Int128 end : {values.lo, values.hi}) {
      result.add(roundInteger(format, end, conversion.rounding.value_or(Rounding::NearestEven)));
      if (!conversion.rounding && mode.of(format).truncates)
        result.add(roundInteger(format, end, Rounding::TowardZero));
    }
  }
  if (auto lacking = withoutNonFinite(format, mode, result)) return *lacking;
  // A compiler then turns (float)(int)x into trunc(x).
  result.negativeZero = result.positiveZero && mode.noSignedZeros;
  return laneOf(format, result);
}

// Beyond every integer type, the result is only far enough out to be seen as such.
Int128 wholeNumber(double value, Rounding rounding) {
  if (rounding == Rounding::TowardZero && std::abs(value) < 0x1p63) return static_cast<int64_t>(value);
  const double whole = rounding == Rounding::NearestEven ? std::nearbyint(value)
                       : rounding == Rounding::Up        ? std::ceil(value)
                       : rounding == Rounding::Down      ? std::floor(value)
                                                         : value;
  return static_cast<Int128>(std::clamp(whole, -0x1p65, 0x1p65));
}

Lane floatToInt(const Conversion& conversion, const FloatMode& mode, const Lane& lane) {
  const Format format = formatOf(conversion.from);
  const Rounding rounding = conversion.rounding.value_or(Rounding::TowardZero);
  const auto limits = limitsOf(conversion.to);
  if (lane.isExact() && !(lane.flags & Lane::kWide) && rounding == Rounding::TowardZero) {
    if (const double value = decode(format, lane.bits); std::abs(value) < 0x1p63) {
      const auto whole = static_cast<int64_t>(value);
      if (whole >= limits.lo && whole <= limits.hi) return Lane::exact(whole & maskOf(bitsOf(conversion.to)));
    }
  }
  if (isOpaque(lane))
    return conversion.saturate ? opaqueResult(lane) : Lane::voided(Cause::PossiblyUndefined, lane.origin);

  const FloatSet operand = operandOf(format, mode, lane);
  if (auto lacking = withoutNonFinite(format, mode, operand);
      lacking && (conversion.saturate || lacking->isVoid())) {
    return *lacking;
  }
  if (operand.nan && conversion.saturate && mode.freesNan(Contested::SaturatedNan))
    return Lane::unknown(Cause::Waived);
  IntSet result(bitsOf(conversion.to));
  bool mayFit = false;
  bool mayMiss = operand.nan;
  if (operand.nan) result.add(0, 0);
  for (const Piece piece : piecesOf(carrierOf(format), operand)) {
    const Int128 lo = wholeNumber(piece.lo, rounding);
    const Int128 hi = wholeNumber(piece.hi, rounding);
    const bool roundsIntoRange =
        rounding != Rounding::TowardZero && (wholeNumber(piece.lo, Rounding::Down) < limits.lo ||
                                             wholeNumber(piece.hi, Rounding::Up) > limits.hi);
    mayMiss = mayMiss || (roundsIntoRange && mode.waivers.has(Contested::RoundedIntoRange));
    mayFit = mayFit || (lo <= limits.hi && hi >= limits.lo);
    mayMiss = mayMiss || lo < limits.lo || hi > limits.hi;
    result.add(std::clamp(lo, limits.lo, limits.hi), std::clamp(hi, limits.lo, limits.hi));
  }
  if (mayMiss && !conversion.saturate)
    return Lane::voided(mayFit ? Cause::PossiblyUndefined : Cause::OutOfRangeConversion);
  return result.lane();
}

Lane floatToFloat(const Conversion& conversion, const FloatMode& mode, const Lane& lane) {
  if (isOpaque(lane)) return opaqueResult(lane);
  const Format from = formatOf(conversion.from);
  const Format to = formatOf(conversion.to);
  const FormatSupport& support = mode.of(to);
  // A conversion to the same type is no operation at all, so a product passes through it.
  if (from == to && lane.flags != 0 && operandOf(from, mode, lane) == carriedBy(from, lane)) return lane;
  if (lane.isExact() && !(lane.flags & Lane::kWide) && !support.truncates) {
    const double value = decode(from, lane.bits);
    const Format narrower = from.bits < to.bits ? from : to;
    if (std::abs(value) >= leastNormal(narrower) && std::abs(value) <= greatestFinite(narrower)) {
      return Lane::exact(encode(to, value, conversion.rounding.value_or(Rounding::NearestEven)));
    }
  }

  const FloatSet operand = operandOf(from, mode, lane);
  if (auto lacking = withoutNonFinite(from, mode, operand)) return *lacking;
  FloatSet result{.nan = operand.nan};
  for (const Piece piece : piecesOf(carrierOf(from), operand)) {
    if (piece.lo == 0) {
      result.add(piece.lo);
    } else {
      addRounded(to, support, conversion.rounding, piece, result);
    }
  }
  if (auto lacking = withoutNonFinite(to, mode, result)) return *lacking;
  Lane converted = laneOf(to, result);
  if (converted.isExact() || !result.hasInterval()) return converted;
  converted.flags = lane.flags & (from == to ? ~Lane::kWide : Lane::kWithinBound);
  if (lane.isExact() && !(lane.flags & Lane::kWide)) converted.flags |= Lane::kWithinBound;
  return converted;
}

// A compiler may fuse a float product with a sum in double, as in `1.0 - x * x`.
Lane widenProduct(const Lane& product, Lane wide) {
  if (product.isExact() && wide.isExact() && product.keptProduct().isKnown()) {
    const double value = decode(kF64, wide.bits);
    if (std::isfinite(value) && value != 0) {
      wide.keep(KeptProduct{product.keptProduct().value - value});
      return wide;
    }
  }
  FloatSet set = floatsOf(kF64, wide);
  for (const Piece piece : piecesOf(kF32, floatsOf(kF32, product))) {
    if (std::isinf(piece.lo)) {
      set.add(std::copysign(greatestFinite(kF32), piece.lo));
    } else if (piece.lo == 0) {
      set.add(std::copysign(leastSubnormal(kF32) / 2, piece.lo));
    } else {
      const auto [least, greatest] = std::minmax({std::abs(piece.lo), std::abs(piece.hi)});
      set.add(std::copysign(least - ulpAt(kF32, least) / 2, piece.lo));
      set.add(std::copysign(greatest + ulpAt(kF32, std::nextafter(greatest, kInfinity)) / 2, piece.lo));
    }
  }
  Lane lane = laneOf(kF64, set);
  lane.flags = Lane::kProduct;
  return lane;
}

// A compiler drops a widening that is undone, and does a double product in float if that gives the same.
Lane narrowProduct(const Conversion& conversion, const Lane& wide, Lane narrow) {
  const bool isMarked = (wide.flags & Lane::kProduct) != 0;
  if (!wide.isExact()) {
    if (!isMarked) return narrow;
    narrow.flags |= Lane::kProduct;
    if (narrow.isExact()) narrow.keep(KeptProduct{});
    return narrow;
  }
  if (!narrow.isExact()) return narrow;
  const double value = decode(kF64, wide.bits), rounded = decode(kF32, narrow.bits);
  if (isMarked && value == rounded) narrow.keep(KeptProduct{value + wide.keptProduct().value});
  if (!isMarked && conversion.ofProduct && value != rounded) narrow.keep(KeptProduct{value});
  return narrow;
}

Lane floatToFloatWithNotes(const Conversion& conversion, const FloatMode& mode, const Lane& lane) {
  const Lane converted = floatToFloat(conversion, mode, lane);
  if (isOpaque(converted) || conversion.rounding) return converted;
  if (conversion.from == Scalar::F32 && conversion.to == Scalar::F64 && (lane.flags & Lane::kProduct) != 0)
    return widenProduct(lane, converted);
  if (conversion.from == Scalar::F64 && conversion.to == Scalar::F32)
    return narrowProduct(conversion, lane, converted);
  return converted;
}

// Unsafe math may do the operations around a cast in either format, and regroup them across it.
Lane unsafeConversion(const Conversion& conversion, const FloatMode& mode, const Lane& lane) {
  if (conversion.from == conversion.to) return lane;
  const Format from = formatOf(conversion.from), to = formatOf(conversion.to);
  const bool isCast = isFloat(conversion.to) && !conversion.rounding && !conversion.ofStorage;
  const std::optional<Terms> before = isCast ? termsOf(from, lane) : std::nullopt;
  const std::optional<Terms> after = before ? std::optional(convertedTerms(from, to, *before)) : std::nullopt;
  const bool isRegroupable = (lane.flags & Lane::kRegroupable) != 0;
  if (after && isRegroupable && after->isExactIn(to)) return everyGrouping(to, *after);
  if (after && isRegroupable && lane.origin != 0)
    return mode.practical ? everyGrouping(to, *after) : Lane::unknown(Cause::Reassociation);
  if (dependsOnGrouping(lane) && !mode.practical) return Lane::unknown(Cause::Reassociation);

  const Lane operand =
      dependsOnGrouping(lane) ? laneOf(from, regroupedSet(from, lane)) : withoutTerms(from, lane);
  if (!isFloat(conversion.to)) return floatToInt(conversion, mode, operand);
  const Lane converted = floatToFloat(conversion, mode, operand);
  const bool rounds = after && to.bits < from.bits && !after->isExactIn(to);
  return rounds && !isOpaque(converted) ? asWritten(to, converted, *after) : converted;
}

}  // namespace

Lane convert(const Conversion& conversion, const FloatMode& mode, const Lane& lane) {
  if (lane.isVoid()) return lane;
  if (isFloat(conversion.from) && mode.unsafeMath) return unsafeConversion(conversion, mode, lane);
  if (isFloat(conversion.from)) {
    return isFloat(conversion.to) ? floatToFloatWithNotes(conversion, mode, lane)
                                  : floatToInt(conversion, mode, lane);
  }
  return isFloat(conversion.to) ? intToFloat(conversion, mode, lane) : intToInt(conversion, lane);
}

}  // namespace clv
