// Cheap estimates of a float function over consecutive inputs, with a margin. estimator.cpp has its proof.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "runner/tools/sweep/curves.h"
#include "runner/tools/sweep/simd.h"

namespace clv::sweep {

// Consecutive bit patterns of float. The count is a power of four, and divides the first.
struct Block {
  static constexpr uint32_t kLeast = 256, kMost = 65536;
  uint32_t first = 0, count = 0;

  double at(uint32_t place) const { return std::bit_cast<float>(first + place); }
  double front() const { return at(0); }
  double back() const { return at(count - 1); }
  Span span() const { return {std::min(front(), back()), std::max(front(), back())}; }
};

struct Approximation {
  enum class Method : uint8_t { Level, Cubic, Rotation, Pointwise };
  Method method = Method::Pointwise;
  Margin margin;
  std::array<double, 4> coefficients{};
};

class Estimator {
 public:
  Estimator(const builtins::math::Function& function, const Curve& curve, const Simd& simd)
      : function_(function), curve_(curve), simd_(simd) {}

  // The reference's own estimate, but 0 only where that is the exact value.
  double at(double x) const;

  // Nothing if the block's quarters would do better. It must not start with a zero or an infinity.
  std::optional<Approximation> fit(const Block& block) const;
  // At most kChunk estimates, from a place in the block on.
  void fill(const Approximation& approximation, const Block& block, uint32_t place,
            std::span<double> estimates) const;
  // No margin can tell on which side of a power of two a function lies that stays next to it, as exp does
  // around 0. This tells it from the ends of the block.
  void narrowBinades(const Block& block, ScreenRules& rules) const;

 private:
  bool isExact() const { return function_.precise == nullptr; }
  std::optional<Approximation> fitMonotonic(const Block& block) const;
  Approximation fitWave() const;
  void fillWave(const Block& block, uint32_t place, std::span<double> estimates) const;
  double binadeAt(double x) const;

  const builtins::math::Function& function_;
  Curve curve_;
  const Simd& simd_;
};

// The sine and the cosine that rotations start from, and their absolute error.
struct Angle {
  static constexpr double kError = 0x1p-48;
  Angle(double x, bool inHalfTurns);
  double sine, cosine;
};

}  // namespace clv::sweep
