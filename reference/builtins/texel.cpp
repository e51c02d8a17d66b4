#include "reference/builtins/texel.h"

#include <algorithm>
#include <cmath>

#include "reference/builtins/passed_floats.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/float_set.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

constexpr double kReadUlps = 1.5, kEmbeddedReadUlps = 2, kWriteSteps = 0.6;

bool isNormalised(ChannelType type) { return type <= ChannelType::UnormInt16; }
bool hasNoBounds(const Lane& lane) { return lane.kind == Kind::Unknown || lane.isVoid(); }

// The stored integer that stands for 1.0.
double scaleOf(Scalar stored) {
  return static_cast<double>(maskOf(bitsOf(stored) - (isSignedInt(stored) ? 1 : 0)));
}

// A float or half channel may lose its subnormals and its NaN's bits on any device.
Lane throughFloatChannel(Scalar type, const Lane& lane) {
  if (hasNoBounds(lane)) return lane;
  const Format format = formatOf(type);
  Lane result = laneOf(format, orFlushed(format, floatsOf(format, lane)));
  if (lane.isExact() || (lane.flags & Lane::kWithinBound) != 0) result.flags |= Lane::kWithinBound;
  return result;
}

Bounds<double> normalisedBounds(double stored, double scale, Format format, double ulps) {
  const double value = std::max(-1.0, stored / scale);
  if (value == 0 || std::abs(value) == 1) return {value, value};
  // For half, the specification measures the error from the rounded quotient.
  const double rounded = format == kF16 ? roundTo(format, value) : value;
  const double error = ulps * ulpAt(format, value);
  const double lo = roundTo(format, std::min(value, rounded) - error, Rounding::Up);
  const double hi = roundTo(format, std::max(value, rounded) + error, Rounding::Down);
  return {std::max(lo, -1.0), std::min(hi, 1.0)};
}

Lane readNormalised(Scalar stored, Scalar colour, const FloatMode& mode, const Lane& lane) {
  if (lane.isExact() && lane.bits == 0) return Lane::exact(0);
  Bounds<double> range{};
  if (isSignedInt(stored)) {
    const auto bounds = signedBounds(bitsOf(stored), lane);
    range = {static_cast<double>(bounds.lo), static_cast<double>(bounds.hi)};
  } else {
    const auto bounds = unsignedBounds(bitsOf(stored), lane);
    range = {static_cast<double>(bounds.lo), static_cast<double>(bounds.hi)};
  }
  const Format format = formatOf(colour);
  const double ulps = mode.embedded ? kEmbeddedReadUlps : kReadUlps;
  const double scale = scaleOf(stored);
  FloatSet set = FloatSet::between(format, normalisedBounds(range.lo, scale, format, ulps).lo,
                                   normalisedBounds(range.hi, scale, format, ulps).hi);
  if (mode.of(format).mayFlush) set = orFlushed(format, set);
  Lane result = laneOf(format, set);
  if (lane.isExact()) result.flags |= Lane::kWithinBound;
  return result;
}

Lane writeNormalised(Scalar stored, Scalar colour, const FloatMode& mode, const Lane& lane) {
  const FloatSet set = floatsOf(formatOf(colour), lane);
  if (set.nan && mode.freesNan(Contested::NanInNormalisedImage)) return Lane::unknown(Cause::Waived);
  double lo = set.lo, hi = set.hi;
  if (set.nan || set.positiveZero || set.negativeZero) {
    lo = std::min(lo, 0.0);
    hi = std::max(hi, 0.0);
  }
  const double scale = scaleOf(stored);
  const double least = isSignedInt(stored) ? -scale - 1 : 0;
  lo = std::ceil(std::min(lo * scale, roundTo(kF32, lo * scale)) - kWriteSteps);
  hi = std::floor(std::max(hi * scale, roundTo(kF32, hi * scale)) + kWriteSteps);
  // Two signed integers stand for -1.0; the specification saturates to one, and the CTS to the other.
  hi = std::clamp(hi, isSignedInt(stored) ? -scale : 0, scale);
  lo = std::clamp(lo, least, scale);
  const auto bitsFor = [&](double value) {
    return static_cast<uint64_t>(static_cast<int64_t>(value)) & maskOf(bitsOf(stored));
  };
  return intRange(bitsOf(stored), bitsFor(lo), bitsFor(hi));
}

}  // namespace

bool suitsChannelType(Scalar colour, ChannelType channel) {
  using enum ChannelType;
  if (isNormalised(channel) || channel == HalfFloat) return isFloat(colour);
  if (channel == Float) return colour == Scalar::F32;
  return colour == (channel <= SignedInt32 ? Scalar::I32 : Scalar::U32);
}

Lane readChannel(ImageFormat format, Scalar colour, const FloatMode& mode, const Lane& stored) {
  if (hasNoBounds(stored)) return stored;
  const Scalar type = format.scalar();
  if (isNormalised(format.type)) return readNormalised(type, colour, mode, stored);
  const Lane value = isFloat(type) ? throughFloatChannel(type, stored) : stored;
  return type == colour ? value : convert({.from = type, .to = colour}, FloatMode{}, value);
}

Lane writeChannel(ImageFormat format, Scalar colour, const FloatMode& mode, const Lane& value) {
  if (hasNoBounds(value)) return value;
  const Scalar type = format.scalar();
  if (isNormalised(format.type)) return writeNormalised(type, colour, mode, value);
  if (type == colour) return isFloat(type) ? throughFloatChannel(type, value) : value;
  if (!isFloat(type)) return convert({.from = colour, .to = type, .saturate = true}, FloatMode{}, value);

  const auto rounded = [&](Rounding rounding) {
    return convert({.from = colour, .to = type, .rounding = rounding}, FloatMode{}, value);
  };
  Lane half = join(type, rounded(Rounding::NearestEven), rounded(Rounding::TowardZero));
  if (value.isExact()) half.flags |= Lane::kWithinBound;
  return throughFloatChannel(type, half);
}

}  // namespace clv::builtins
