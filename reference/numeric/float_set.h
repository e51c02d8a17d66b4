// A set of floats of one format: an interval, with NaN, each zero and each infinity tracked apart.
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
  // The finite members lie between these too. Whoever ignores them has a wider set, and is still sound.
  double finiteLo = -std::numeric_limits<double>::infinity();
  double finiteHi = std::numeric_limits<double>::infinity();

  static FloatSet of(double value);
  // Every value of `format` from `from` to `to`, and both zeros if zero lies between them.
  static FloatSet between(Format format, double from, double to);
  static FloatSet everything();

  bool hasInterval() const { return lo <= hi; }
  bool empty() const { return !hasInterval() && !nan && !positiveZero && !negativeZero; }
  bool contains(double value) const;
  void add(double value);
  void add(const FloatSet& other);
  // Adds those at the ends of `infinities`, without the numbers on the way there. A later add() fills them
  // in.
  void addApart(const FloatSet& infinities);
  // Without its infinities, zeros and NaN; empty if lo > hi.
  FloatInterval finitePart(Format format) const;
  // The least and the greatest member other than NaN, likewise.
  FloatInterval ends() const;
  bool isFinite() const { return !nan && lo != -kInfinity && hi != kInfinity; }
  FloatSet negated() const;

  // Of the wider sets.
  friend bool operator==(const FloatSet& a, const FloatSet& b) {
    return a.lo == b.lo && a.hi == b.hi && a.nan == b.nan && a.positiveZero == b.positiveZero &&
           a.negativeZero == b.negativeZero;
  }
};

// The bits of Lane::members.
namespace member {
constexpr uint8_t kInterval = 1, kNan = 2, kPositiveZero = 4, kNegativeZero = 8;
constexpr uint8_t kPositiveInfinity = 16, kNegativeInfinity = 32;  // apart from the interval
constexpr uint8_t kCentred = 64;  // in place of all these, it has Terms (regrouping.h)
}  // namespace member

// Unknown, Void and Pointer lanes give every float.
FloatSet floatsOf(Format format, const Lane& lane);
// Exact when the set is one value other than NaN.
Lane laneOf(Format format, const FloatSet& set);

}  // namespace clv
