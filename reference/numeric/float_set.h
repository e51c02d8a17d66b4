// A set of floats of one format: an interval, with NaN and each zero tracked apart.
#pragma once

#include <limits>

#include "reference/numeric/format.h"
#include "reference/numeric/lane.h"

namespace clv {

struct FloatSet {
  // The non-zero members are the format's values in [lo, hi], infinities included; none if lo > hi.
  // Neither end is zero, and an interval across zero does not imply either zero.
  double lo = std::numeric_limits<double>::infinity();
  double hi = -std::numeric_limits<double>::infinity();
  bool nan = false;
  bool positiveZero = false;
  bool negativeZero = false;

  static FloatSet of(double value);
  // Every value of `format` from `from` to `to`, and both zeros if zero lies between them.
  static FloatSet between(Format format, double from, double to);
  static FloatSet everything();

  bool hasInterval() const { return lo <= hi; }
  bool empty() const { return !hasInterval() && !nan && !positiveZero && !negativeZero; }
  bool contains(double value) const;
  void add(double value);
  void add(const FloatSet& other);
  FloatSet negated() const;

  friend bool operator==(const FloatSet&, const FloatSet&) = default;
};

// The bits of Lane::members.
namespace member {
constexpr uint8_t kInterval = 1, kNan = 2, kPositiveZero = 4, kNegativeZero = 8;
}

// Unknown, Void and Pointer lanes give every float.
FloatSet floatsOf(Format format, const Lane& lane);
// Exact when the set is one value other than NaN.
Lane laneOf(Format format, const FloatSet& set);

}  // namespace clv
