// From the exact results of a function to the floats that its error bound allows.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "reference/builtins/math_multiprecision.h"
#include "reference/numeric/float_set.h"
#include "reference/numeric/format.h"

namespace clv::builtins::math {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Error bounds, beside plain numbers of ulps.
constexpr double kGreatestInt = 0x1p31 - 1;
constexpr double kCorrectlyRounded = 0, kNoBound = kInfinity;

// The value of `format` next to `value`, on the side of `target`.
double neighbour(Format format, double value, double target);
bool hasSubnormal(Format format, const FloatSet& set);

// A result may meet either bound.
struct Tolerance {
  double ulps = kCorrectlyRounded;  // a multiple of 1/4, far below the number of floats in a binade
  double absolute = 0;

  constexpr bool isRounding() const { return ulps == kCorrectlyRounded && absolute == 0; }
};

// Gathers what is allowed at a point, or at the extremes of a function over a region.
class Image {
 public:
  Image(Format format, FormatSupport support, Tolerance tolerance)
      : format_(format), support_(support), tolerance_(tolerance) {}

  const Tolerance& tolerance() const { return tolerance_; }

  void include(double exact);
  // `truncated` is the exact result rounded toward zero, with MPFR's ternary value.
  void include(Big<64>& truncated, int ternary);
  // For a result in double that is right to 40 bits. Includes nothing, and gives false, unless that
  // decides the set; so never for the double format itself.
  bool includeEstimate(double estimate);
  // A value that gets no allowance for error.
  void includePrescribed(double value);

  // Admits either sign.
  void mirror();
  // Admits the exact results between those included, or only the whole numbers among them.
  void fill(bool wholeNumbers = false);

  bool unbounded() const { return unbounded_; }
  FloatSet allowed() const;

 private:
  // A real number, in eighths of the format's spacing around it. An odd count stands for any number
  // between its even neighbours, which is all that a bound in quarters of an ulp can tell apart.
  struct Real {
    int64_t eighths;
    int exponent;  // of one eighth

    friend bool operator==(const Real&, const Real&) = default;
  };

  Real quantise(double value) const;
  Real quantise(bool negative, uint64_t significand, int64_t exponent, bool inexact) const;
  double round(int64_t count, int exponent, Rounding rounding) const;
  void includeReal(Real exact);
  void includeRange(double from, double to);

  Format format_;
  FormatSupport support_;
  Tolerance tolerance_;
  FloatSet set_;
  double leastMagnitude_ = kInfinity, greatestMagnitude_ = 0;  // enclose the exact results
  bool subnormalBeforeRounding_ = false;
  bool unbounded_ = false;
};

}  // namespace clv::builtins::math
