#include "reference/numeric/format.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clv {
namespace {

// The exponent that spaces the format's values around `magnitude`.
int binadeOf(Format format, double magnitude) {
  return std::clamp(static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> 52) - 1023, format.emin,
                    format.emax);
}

double decodeHalf(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double magnitude =
      exponent == 0 ? fraction * powerOfTwo(-24) : (1024 + fraction) * powerOfTwo(exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? kInfinity : std::numeric_limits<double>::quiet_NaN();
  return bits & 0x8000 ? -magnitude : magnitude;
}

uint64_t encodeHalf(double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return sign | 0x7e00;
  if (std::isinf(value)) return sign | 0x7c00;
  const int binade = binadeOf(kF16, std::abs(value));
  // The leading one of a normal value carries into the exponent field.
  const auto significand = static_cast<uint64_t>(std::abs(value) * powerOfTwo(10 - binade));
  return sign | ((static_cast<uint64_t>(binade - kF16.emin) << 10) + significand);
}

}  // namespace

double decode(Format format, uint64_t bits) {
  if (format.bits == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return format.bits == 64 ? std::bit_cast<double>(bits) : decodeHalf(bits);
}

uint64_t encode(Format format, double value, Rounding rounding) {
  if (format.bits == 64) return std::bit_cast<uint64_t>(value);
  const double rounded = roundTo(format, value, rounding);
  return format.bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(rounded)) : encodeHalf(rounded);
}

double roundTo(Format format, double value, Rounding rounding) {
  if (format.bits == 64 || !std::isfinite(value)) return value;
  const bool nearest = rounding == Rounding::NearestEven;
  if (format.bits == 32 && nearest) return static_cast<float>(value);

  const bool away = rounding == (value < 0 ? Rounding::Down : Rounding::Up);
  const double magnitude = std::min(std::abs(value), powerOfTwo(format.emax + 1));
  const int unit = binadeOf(format, magnitude) - format.precision + 1;
  const double scaled = magnitude * powerOfTwo(-unit);
  auto units = static_cast<int64_t>(scaled);
  const double rest = scaled - static_cast<double>(units);
  if (nearest ? rest > 0.5 || (rest == 0.5 && units % 2 == 1) : away && rest > 0) ++units;

  double rounded = static_cast<double>(units) * powerOfTwo(unit);
  if (rounded > greatestFinite(format)) rounded = nearest || away ? kInfinity : greatestFinite(format);
  return std::copysign(rounded, value);
}

double lowestBitOf(double value) {
  const uint64_t bits = std::bit_cast<uint64_t>(std::abs(value));
  const int exponent = std::max(static_cast<int>(bits >> 52), 1) - 1075;
  return powerOfTwo(exponent + std::countr_zero(bits | uint64_t{1} << 52));
}

double ulpAt(Format format, double value) {
  // The double just below a power of two lies in the lower binade; every other value stays in its own.
  const uint64_t bits = std::bit_cast<uint64_t>(std::abs(value));
  const double below = std::bit_cast<double>(bits == 0 ? 0 : bits - 1);
  return powerOfTwo(binadeOf(format, below) - format.precision + 1);
}

}  // namespace clv
