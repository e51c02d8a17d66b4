// Float formats as values, and what a device and its build options let float arithmetic do.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "reference/numeric/contested.h"
#include "reference/numeric/scalar.h"

namespace clv {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Format {
  int precision, emin, emax;
  unsigned bits;

  friend constexpr bool operator==(const Format&, const Format&) = default;
};
constexpr Format kF16{11, -14, 15, 16}, kF32{24, -126, 127, 32}, kF64{53, -1022, 1023, 64};

// The float format as wide as `scalar`.
constexpr Format formatOf(Scalar scalar) {
  return bitsOf(scalar) == 16 ? kF16 : bitsOf(scalar) == 32 ? kF32 : kF64;
}

// For exponents from -1074 to 1023.
constexpr double powerOfTwo(int exponent) {
  return std::bit_cast<double>(exponent >= -1022 ? static_cast<uint64_t>(exponent + 1023) << 52
                                                 : uint64_t{1} << (exponent + 1074));
}
constexpr double leastSubnormal(Format format) { return powerOfTwo(format.emin - format.precision + 1); }
constexpr double leastNormal(Format format) { return powerOfTwo(format.emin); }
constexpr double greatestFinite(Format format) {
  return (2 - powerOfTwo(1 - format.precision)) * powerOfTwo(format.emax);
}
constexpr double epsilonOf(Format format) { return powerOfTwo(1 - format.precision); }
constexpr uint64_t signBitOf(unsigned bits) { return uint64_t{1} << (bits - 1); }

enum class Rounding : uint8_t { NearestEven, TowardZero, Up, Down };

// Every value of every format is a double, so doubles carry them all.
double decode(Format format, uint64_t bits);
uint64_t encode(Format format, double value, Rounding rounding = Rounding::NearestEven);
double roundTo(Format format, double value, Rounding rounding = Rounding::NearestEven);

// A finite value other than zero is an odd number times a power of two: this is that power.
double lowestBitOf(double value);

// The specification's unit in the last place at `value`: the smaller gap at a power of two.
double ulpAt(Format format, double value);

struct FormatSupport {
  bool mayFlush = false;   // no CL_FP_DENORM, or -cl-denorms-are-zero
  bool truncates = false;  // no CL_FP_ROUND_TO_NEAREST
  bool infNan = true;

  friend constexpr bool operator==(const FormatSupport&, const FormatSupport&) = default;
};

struct FloatMode {
  FormatSupport f16, f32, f64;
  bool embedded = false;
  bool madEnable = false;
  bool noSignedZeros = false;
  bool finiteOnly = false;
  bool unsafeMath = false;
  bool correctlyRoundedDivideSqrt = false;
  int languageVersion = 120;  // the relaxed bounds hold from 200
  Waivers waivers;
  bool practical = false;  // where the specification gives no bound, take a practical one

  // OpenCL C 3.1 has made the rules on converting NaN binding.
  constexpr bool freesNan(Contested rule) const { return waivers.has(rule) && languageVersion < 310; }

  constexpr const FormatSupport& of(Format format) const {
    return format.bits == 16 ? f16 : format.bits == 32 ? f32 : f64;
  }
  friend constexpr bool operator==(const FloatMode&, const FloatMode&) = default;
};

}  // namespace clv
