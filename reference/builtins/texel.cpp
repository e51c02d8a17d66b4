#include "reference/builtins/texel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference/builtins/passed_floats.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/float_set.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

constexpr double kReadUlps = 1.5, kEmbeddedReadUlps = 2, kWriteSteps = 0.6;

// In steps of the stored value ("Conversion Rules for sRGBA and sBGRA Images").
constexpr double kSrgbReadSteps = 0.5, kSrgbScale = 255;
// "Conversion Rules" leaves out most packed channels. All that binds is that they keep their
// precision: a read is nearest to its own step, and a write gives either neighbour.
constexpr double kLooseReadSteps = 0.5, kLooseWriteSteps = 1 - 0x1p-20;

bool isNormalised(ChannelType type) { return type <= ChannelType::UnormInt16 || packedBitsOf(type)[0] != 0; }
bool hasNoBounds(const Lane& lane) { return lane.kind == Kind::Unknown || lane.isVoid(); }

// The integer of a normalised channel.
struct Normalised {
  unsigned bits;
  bool isSigned = false;
  bool isLoose = false;  // held to no more than its precision

  static Normalised of(Scalar stored) { return {bitsOf(stored), isSignedInt(stored)}; }
  // The one that stands for 1.0.
  double scale() const { return static_cast<double>(maskOf(bits - (isSigned ? 1 : 0))); }

  Bounds<double> boundsOf(const Lane& lane) const {
    if (isSigned) {
      const auto [lo, hi] = signedBounds(bits, lane);
      return {static_cast<double>(lo), static_cast<double>(hi)};
    }
    const auto [lo, hi] = unsignedBounds(bits, lane);
    return {static_cast<double>(lo), static_cast<double>(hi)};
  }
};

// Of the packed types only 101010 has a bound, which is a practical one for the others' channels of 10 bits.
Normalised channelOf(ChannelType type, unsigned bits, const FloatMode& mode) {
  const bool isWaived = type != ChannelType::UnormInt101010 && mode.waivers.has(Contested::PracticalBound);
  return {.bits = bits, .isLoose = bits < 8 || isWaived};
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

Lane colourBetween(Format format, const FloatMode& mode, Bounds<double> bounds, const Lane& stored) {
  FloatSet set = FloatSet::between(format, bounds.lo, bounds.hi);
  if (mode.of(format).mayFlush) set = orFlushed(format, set);
  Lane result = laneOf(format, set);
  if (stored.isExact()) result.flags |= Lane::kWithinBound;
  return result;
}

// For a channel whose bound is so many of its own steps. `decoded` rises from 0 to 1.
Lane readWithinSteps(Normalised stored, double steps, double (*decoded)(double), Format format,
                     const FloatMode& mode, const Lane& lane) {
  const auto [lo, hi] = stored.boundsOf(lane);
  const auto at = [&](double step, Rounding outwards) {
    return roundTo(format, std::clamp(decoded(step / stored.scale()), 0.0, 1.0), outwards);
  };
  return colourBetween(format, mode, {at(lo - steps, Rounding::Down), at(hi + steps, Rounding::Up)}, lane);
}

Lane readNormalised(Normalised stored, Scalar colour, const FloatMode& mode, const Lane& lane) {
  const Format format = formatOf(colour);
  if (stored.isLoose)
    return readWithinSteps(
        stored, kLooseReadSteps, [](double c) { return c; }, format, mode, lane);
  if (lane.isExact() && lane.bits == 0) return Lane::exact(0);
  const auto [lo, hi] = stored.boundsOf(lane);
  const double ulps = mode.embedded ? kEmbeddedReadUlps : kReadUlps, scale = stored.scale();
  return colourBetween(
      format, mode,
      {normalisedBounds(lo, scale, format, ulps).lo, normalisedBounds(hi, scale, format, ulps).hi}, lane);
}

// A NaN counts as zero.
Bounds<double> boundsToWrite(const FloatSet& set) {
  if (set.nan || set.positiveZero || set.negativeZero) return {std::min(set.lo, 0.0), std::max(set.hi, 0.0)};
  return {set.lo, set.hi};
}

Lane writeNormalised(Normalised stored, Scalar colour, const FloatMode& mode, const Lane& lane) {
  const FloatSet set = floatsOf(formatOf(colour), lane);
  if (set.nan && mode.freesNan(Contested::NanInNormalisedImage)) return Lane::unknown(Cause::Waived);
  auto [lo, hi] = boundsToWrite(set);
  const double scale = stored.scale(), steps = stored.isLoose ? kLooseWriteSteps : kWriteSteps;
  const double least = stored.isSigned ? -scale - 1 : 0;
  lo = std::ceil(std::min(lo * scale, roundTo(kF32, lo * scale)) - steps);
  hi = std::floor(std::max(hi * scale, roundTo(kF32, hi * scale)) + steps);
  // Two signed integers stand for -1.0; the specification saturates to one, and the CTS to the other.
  hi = std::clamp(hi, stored.isSigned ? -scale : 0, scale);
  lo = std::clamp(lo, least, scale);
  const auto bitsFor = [&](double value) {
    return static_cast<uint64_t>(static_cast<int64_t>(value)) & maskOf(stored.bits);
  };
  return intRange(stored.bits, bitsFor(lo), bitsFor(hi));
}

double linearOf(double srgb) {
  return srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4);
}

double srgbOf(double linear) {
  linear = std::clamp(linear, 0.0, 1.0);
  return linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

Lane writeSrgb(Scalar colour, const Lane& lane) {
  const auto [lo, hi] = boundsToWrite(floatsOf(formatOf(colour), lane));
  return intRange(8, static_cast<uint64_t>(std::max(0.0, std::ceil(srgbOf(lo) * kSrgbScale - kWriteSteps))),
                  static_cast<uint64_t>(std::floor(srgbOf(hi) * kSrgbScale + kWriteSteps)));
}

// Where a channel lies in a packed word.
struct BitField {
  unsigned first, bits;

  // Calls visit(byte, the field's bits below that byte, the byte's bits below the field, the bits they
  // share).
  template <typename Visit>
  void forEachByte(const Visit& visit) const {
    for (unsigned at = first; at < first + bits; at = at / 8 * 8 + 8)
      visit(at / 8, at - first, at % 8, std::min(8 - at % 8, first + bits - at));
  }
};

BitField fieldOf(ChannelType type, size_t channel) {
  const std::array<unsigned, 4> widths = packedBitsOf(type);
  return {std::accumulate(widths.begin() + channel + 1, widths.end(), 0U), widths[channel]};
}

// So many bits of `lane` from bit `from` on, moved to bit `to`.
Lane movedBits(const Lane& lane, unsigned from, unsigned count, unsigned to) {
  const auto [lo, hi] = unsignedBounds(32, lane);
  const uint64_t mask = maskOf(count);
  const bool wraps = lo >> (from + count) != hi >> (from + count);
  return intRange(32, (wraps ? 0 : lo >> from & mask) << to, (wraps ? mask : hi >> from & mask) << to);
}

Lane unpacked(BitField field, const StoredTexel& bytes) {
  Lane value;
  field.forEachByte([&](unsigned byte, unsigned inField, unsigned inByte, unsigned count) {
    const Lane part = zeroExtend(8, 32, bytes[byte]);
    value = intBinary(IntOp::Add, 32, value,
                      hasNoBounds(bytes[byte]) ? bytes[byte] : movedBits(part, inByte, count, inField));
  });
  return value;
}

// A lane is one range, so a byte that is open in its high bits says little about its low ones. Holding the
// word as bytes keeps that from spreading.
void pack(BitField field, const Lane& value, StoredTexel& bytes) {
  field.forEachByte([&](unsigned byte, unsigned inField, unsigned inByte, unsigned count) {
    const Lane part = hasNoBounds(value) ? value : truncate(32, 8, movedBits(value, inField, count, inByte));
    bytes[byte] = intBinary(IntOp::Add, 8, bytes[byte], part);
  });
}

// The components of a colour that a channel stands for: from `first` up to `last`.
struct Components {
  size_t first, last;
};

Components componentsOf(char channel) {
  if (channel == 'i' || channel == 'l') return {0, channel == 'i' ? 3U : 2U};
  const size_t only = std::string_view("rgba").find(channel);
  return {only, only};
}

Colour opaqueBlack(Scalar colour) {
  return {Lane{}, Lane{}, Lane{}, Lane::exact(isFloat(colour) ? encode(formatOf(colour), 1) : 1)};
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
  if (isNormalised(format.type)) return readNormalised(Normalised::of(type), colour, mode, stored);
  const Lane value = isFloat(type) ? throughFloatChannel(type, stored) : stored;
  return type == colour ? value : convert({.from = type, .to = colour}, FloatMode{}, value);
}

Lane writeChannel(ImageFormat format, Scalar colour, const FloatMode& mode, const Lane& value) {
  if (hasNoBounds(value)) return value;
  const Scalar type = format.scalar();
  if (isNormalised(format.type)) return writeNormalised(Normalised::of(type), colour, mode, value);
  if (type == colour) return isFloat(type) ? throughFloatChannel(type, value) : value;
  if (!isFloat(type)) return convert({.from = colour, .to = type, .saturate = true}, FloatMode{}, value);

  const auto rounded = [&](Rounding rounding) {
    return convert({.from = colour, .to = type, .rounding = rounding}, FloatMode{}, value);
  };
  Lane half = join(type, rounded(Rounding::NearestEven), rounded(Rounding::TowardZero));
  if (value.isExact()) half.flags |= Lane::kWithinBound;
  return throughFloatChannel(type, half);
}

Colour readTexel(ImageFormat format, Scalar colour, const FloatMode& mode, const StoredTexel& stored) {
  const std::string_view channels = channelsOf(format.order);
  const auto read = [&](size_t i) {
    if (format.isPacked()) {
      const BitField field = fieldOf(format.type, i);
      const Lane value = unpacked(field, stored);
      return hasNoBounds(value)
                 ? value
                 : readNormalised(channelOf(format.type, field.bits, mode), colour, mode, value);
    }
    if (format.isSrgb() && channels[i] != 'a' && !hasNoBounds(stored[i]))
      return readWithinSteps({8}, kSrgbReadSteps, linearOf, formatOf(colour), mode, stored[i]);
    return readChannel(format, colour, mode, stored[i]);
  };
  Colour result = opaqueBlack(colour);
  for (size_t i = 0; i < channels.size(); ++i) {
    const auto [first, last] = componentsOf(channels[i]);
    std::fill(result.begin() + first, result.begin() + last + 1, read(i));
  }
  return result;
}

StoredTexel writeTexel(ImageFormat format, Scalar colour, const FloatMode& mode, const Colour& value) {
  const std::string_view channels = channelsOf(format.order);
  StoredTexel stored{};
  for (size_t i = 0; i < channels.size(); ++i) {
    const auto [first, last] = componentsOf(channels[i]);
    const Lane& own = value[first];
    if (format.isPacked()) {
      const BitField field = fieldOf(format.type, i);
      pack(field,
           hasNoBounds(own) ? own
                            : writeNormalised(channelOf(format.type, field.bits, mode), colour, mode, own),
           stored);
    } else if (format.isSrgb() && channels[i] != 'a' && !hasNoBounds(own)) {
      stored[i] = writeSrgb(colour, own);
    } else {
      stored[i] = writeChannel(format, colour, mode, own);
    }
    // The specification does not say which component gives an intensity or a luminance, if they differ.
    for (size_t other = first + 1; other <= last; ++other)
      stored[i] = join(format.scalar(), stored[i], writeChannel(format, colour, mode, value[other]));
  }
  if (format.isPacked()) {
    const BitField top = fieldOf(format.type, 0);
    const unsigned used = top.first + top.bits, spare = 8 * format.channels() - used;
    pack({used, spare}, intRange(32, 0, maskOf(spare)), stored);
  }
  return stored;
}

Colour borderColour(ImageFormat format, Scalar colour, const FloatMode& mode) {
  // An sRGB or a narrow channel reads a stored zero less exactly than this.
  if (format.isSrgb() || format.isPacked())
    return format.order == ChannelOrder::RGB ? opaqueBlack(colour) : Colour{};
  return readTexel(format, colour, mode, {});
}

double stepOf(ImageFormat format) {
  constexpr double kSteepestSrgb = 2.3;
  if (format.isSrgb()) return kSteepestSrgb / kSrgbScale;
  Normalised coarsest = Normalised::of(format.scalar());
  if (format.isPacked()) {
    const std::array<unsigned, 4> widths = packedBitsOf(format.type);
    coarsest.bits = *std::min_element(widths.begin(), widths.begin() + channelsOf(format.order).size());
  }
  return 1 / coarsest.scale();
}

}  // namespace clv::builtins
