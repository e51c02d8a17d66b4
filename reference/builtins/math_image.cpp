#include "reference/builtins/math_image.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace clv::builtins::math {
namespace {

constexpr double kEstimateError = 0x1p-40;

// MPFR keeps its constants for each thread, and does not free them by itself.
struct ThreadCaches {
  ~ThreadCaches() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

// An eighth of the least double is no double.
double scale(int64_t count, int exponent) {
  if (exponent >= -1074) return static_cast<double>(count) * powerOfTwo(exponent);
  return std::ldexp(static_cast<double>(count), exponent);
}

}  // namespace

double neighbour(Format format, double value, double target) {
  return roundTo(format, std::nextafter(value, target), target > value ? Rounding::Up : Rounding::Down);
}

bool hasSubnormal(Format format, const FloatSet& set) {
  return set.hasInterval() && set.lo < leastNormal(format) && set.hi > -leastNormal(format);
}

// The magnitude is significand * 2^(exponent - 63), and a little more if inexact.
Image::Real Image::quantise(bool negative, uint64_t significand, int64_t exponent, bool inexact) const {
  const int unit =
      static_cast<int>(std::clamp<int64_t>(exponent, format_.emin, format_.emax)) - format_.precision - 2;
  const int64_t shift = 63 - (exponent - unit);
  uint64_t count = 1;
  if (exponent > format_.emax + 1) {
    count = uint64_t{1} << (format_.precision + 4);  // out of every bound's reach
  } else if (shift < 64) {
    count = significand >> shift | (inexact || significand << (64 - shift) != 0 ? 1 : 0);
  }
  return {negative ? -static_cast<int64_t>(count) : static_cast<int64_t>(count), unit};
}

Image::Real Image::quantise(double value) const {
  const auto bits = std::bit_cast<uint64_t>(value);
  const auto biased = static_cast<int>(bits >> 52 & 0x7ff);
  const uint64_t fraction = bits << 12 >> 1;
  if (biased != 0) return quantise(value < 0, uint64_t{1} << 63 | fraction, biased - 1023, false);
  if (fraction == 0) return {0, format_.emin - format_.precision - 2};
  const int zeros = std::countl_zero(fraction);
  return quantise(value < 0, fraction << zeros, -1022 - zeros, false);
}

// Rounds as if exponents had no upper limit, and only then overflows. That is the specification's rule:
// infinity is allowed where the power of two after the greatest float would be.
double Image::round(int64_t count, int exponent, Rounding rounding) const {
  const bool negative = count < 0;
  const auto magnitude = static_cast<uint64_t>(std::abs(count));
  const int shift = std::max({static_cast<int>(std::bit_width(magnitude)) - format_.precision,
                              format_.emin - format_.precision + 1 - exponent, 0});
  uint64_t kept = magnitude >> shift;
  if (const uint64_t rest = magnitude - (kept << shift); rest != 0) {
    const uint64_t half = uint64_t{1} << (shift - 1);
    const bool away = rounding == Rounding::NearestEven
                          ? rest > half || (rest == half && kept % 2 == 1)
                          : rounding == (negative ? Rounding::Down : Rounding::Up);
    kept += away ? 1 : 0;
  }
  double result = scale(static_cast<int64_t>(kept), exponent + shift);
  if (result > greatestFinite(format_)) result = kInfinity;
  return negative ? -result : result;
}

void Image::includeRange(double from, double to) {
  if (from > to) return;
  if (from <= 0 && to >= 0) {
    set_.positiveZero = set_.negativeZero = true;
    if (from == to) return;
  }
  set_.lo = std::min(set_.lo, from == 0 ? leastSubnormal(format_) : from);
  set_.hi = std::max(set_.hi, to == 0 ? -leastSubnormal(format_) : to);
}

void Image::includeReal(Real exact) {
  if (tolerance_.ulps == kNoBound) {
    unbounded_ = true;
    return;
  }
  const auto [eighths, exponent] = exact;
  const int64_t magnitude = std::abs(eighths), binadeStart = int64_t{1} << (format_.precision + 2);
  const int64_t doubt = magnitude % 2;
  leastMagnitude_ = std::min(leastMagnitude_, scale(magnitude - doubt, exponent));
  greatestMagnitude_ = std::max(greatestMagnitude_, scale(magnitude + doubt, exponent));
  subnormalBeforeRounding_ |= magnitude != 0 && magnitude < binadeStart;

  if (tolerance_.ulps == kCorrectlyRounded) {
    set_.add(round(eighths, exponent, Rounding::NearestEven));
  } else {
    const bool gapBelowIsSmaller =
        magnitude == binadeStart && exponent > format_.emin - format_.precision - 2;
    const auto radius = static_cast<int64_t>(tolerance_.ulps * (gapBelowIsSmaller ? 4 : 8));
    includeRange(round(eighths - radius, exponent, Rounding::Up),
                 round(eighths + radius, exponent, Rounding::Down));
  }
  if (tolerance_.absolute > 0) {
    includeRange(roundTo(format_, scale(eighths - doubt, exponent) - tolerance_.absolute, Rounding::Up),
                 roundTo(format_, scale(eighths + doubt, exponent) + tolerance_.absolute, Rounding::Down));
  }
  if (support_.truncates) {
    const double greatest = greatestFinite(format_);
    set_.add(std::clamp(round(eighths, exponent, Rounding::TowardZero), -greatest, greatest));
  }
}

void Image::include(double exact) {
  const bool needsNoRounding = !std::isfinite(exact) || (exact == 0 && tolerance_.isRounding());
  if (needsNoRounding && tolerance_.ulps != kNoBound) {
    includePrescribed(exact);
  } else {
    includeReal(quantise(exact));
  }
}

void Image::include(Big<64>& truncated, int ternary) {
  static thread_local const ThreadCaches caches;
  const bool negative = mpfr_signbit(truncated) != 0;
  if (mpfr_regular_p(truncated) != 0) {
    includeReal(quantise(negative, truncated.significand(), mpfr_get_exp(truncated) - 1, ternary != 0));
  } else if (mpfr_zero_p(truncated) != 0 && ternary != 0) {  // too small even for MPFR
    includeReal(quantise(negative, 0, std::numeric_limits<int>::min(), true));
  } else {
    include(mpfr_get_d(truncated, MPFR_RNDN));
  }
}

bool Image::includeEstimate(double estimate) {
  if (format_ == kF64 || estimate == 0) return false;
  const Real inner = quantise(estimate * (1 - kEstimateError));
  if (inner != quantise(estimate * (1 + kEstimateError))) return false;
  includeReal(inner);
  return true;
}

void Image::includePrescribed(double value) {
  set_.add(value);
  if (std::isnan(value)) return;
  leastMagnitude_ = std::min(leastMagnitude_, std::abs(value));
  greatestMagnitude_ = std::max(greatestMagnitude_, std::abs(value));
}

void Image::mirror() {
  set_.positiveZero = set_.negativeZero = set_.positiveZero || set_.negativeZero;
  if (!set_.hasInterval()) return;
  set_.hi = std::max(set_.hi, -set_.lo);
  set_.lo = -set_.hi;
}

void Image::fill(bool wholeNumbers) {
  if (!set_.hasInterval()) return;
  if (set_.lo < 0 && set_.hi > 0) {
    set_.positiveZero = set_.negativeZero = true;
    return;
  }
  const double sign = set_.lo > 0 ? 1 : -1;
  if (set_.positiveZero || set_.negativeZero) {
    set_.add(sign * (wholeNumbers ? 1 : leastSubnormal(format_)));
    if (!wholeNumbers) set_.add(sign * 0.0);
    return;
  }
  if (tolerance_.ulps == kCorrectlyRounded || !std::isfinite(leastMagnitude_)) return;
  // The ulp doubles just above a power of two, where the bound may reach lower than at the least result.
  int exponent = 0;
  if (std::frexp(leastMagnitude_, &exponent) == 0.5) --exponent;
  if (exponent <= format_.emax && powerOfTwo(exponent) < greatestMagnitude_)
    includeReal(quantise(sign < 0, uint64_t{1} << 63, exponent, true));
}

FloatSet Image::allowed() const {
  FloatSet set = set_;
  if (support_.mayFlush && (subnormalBeforeRounding_ || hasSubnormal(format_, set)))
    set.positiveZero = set.negativeZero = true;
  return set;
}

}  // namespace clv::builtins::math
