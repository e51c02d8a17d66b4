// The loops that see every value. Each count is a multiple of 256.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "runner/tools/sweep/counts.h"

namespace clv::sweep {

constexpr size_t kChunk = 1024;  // the most values that are estimated and screened at a time

// How far an estimate e may lie from the exact value, and from the scalar reference's own estimate of it.
struct Margin {
  double absolute = 0, relative = 0, quadratic = 0;

  double at(double magnitude) const { return absolute + magnitude * (relative + magnitude * quadratic); }
};

struct ScreenRules {
  Margin margin;
  // The powers of two under the least and the greatest exact magnitude, if more is known than the margin
  // shows.
  double lowestBinade = leastNormal(kF32), highestBinade = powerOfTwo(kF32.emax);
  // An error under the first is allowed. One over the second is not, if `faultsAreSure`.
  double allowedBelow = 0, wrongAbove = 0;
  bool faultsAreSure = true;
  double overflowFrom = 0;  // the magnitude from which infinity may be allowed
  bool mayFlush = false;
  double errorToBeat = 0;
};

struct Screened {
  std::array<uint32_t, kBins> histogram{};  // of the settled values that are finite
  uint32_t beyond = 0;                      // those of them that are past the bound
  uint32_t nonFinite = 0;                   // settled: a NaN or an infinity in place of a number
  double errorReached = 0;                  // some value has at least this error
  uint32_t doubts = 0;
  std::array<uint16_t, kChunk> doubtful;  // the places of the values that are not settled
};

struct Simd {
  // Whether each value is `step` more than the one before.
  bool (*isProgression)(std::span<const uint32_t> values, uint32_t step);
  size_t (*countEqual)(std::span<const uint32_t> values, uint32_t bits);
  size_t (*countNans)(std::span<const uint32_t> values);
  // A polynomial at first, first + 1, and so on. The constant term comes first.
  void (*cubic)(const std::array<double, 4>& coefficients, double first, std::span<double> results);
  // Sines and cosines of a sum: each result is weights[0] * cosine + weights[1] * sine, and with `divides`,
  // over the same of the other two weights.
  void (*rotate)(const std::array<double, 4>& weights, bool divides, const double* cosines,
                 const double* sines, std::span<double> results);
  void (*screen)(const ScreenRules& rules, std::span<const double> estimates, const uint32_t* values,
                 Screened& screened);
};

// For each instruction set that this processor has, the best first.
const std::vector<Simd>& availableSimd();

}  // namespace clv::sweep
