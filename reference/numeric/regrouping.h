// What unsafe math may make of an expression.
//
// A compiler may then regroup, distribute and contract at will, and multiply by a reciprocal, so a bound on
// each operation bounds nothing. But multiplied out, every form is the same sum of terms. If no term passes
// through more than n roundings, the result is within n * epsilon * (the sum of the terms' magnitudes) of the
// exact one (Higham, Accuracy and Stability of Numerical Algorithms, 3.1 and 4.2). So a regroupable lane
// keeps that sum and that count, and takes them through memory, calls and conversions. A divisor and the
// result of a builtin are not multiplied out: each is one factor, known to lie in an interval.
#pragma once

#include <optional>

#include "reference/numeric/float_set.h"

namespace clv {

struct Terms {
  double centre = 0, radius = 0;  // enclose the exact value
  double magnitude = 0;           // the sum of the terms' magnitudes
  double grain = kInfinity;       // a power of two of which each term is a multiple, or 0
  double additions = 0;           // one fewer than the terms
  double roundings = 0;           // the most within one term

  // Then no grouping rounds at all.
  bool isExactIn(Format format) const;
};

// Nothing if the lane may be infinite or NaN.
std::optional<Terms> termsOf(Format format, const Lane& lane);

Terms operator-(Terms terms);
Terms sumOf(Format format, const FloatMode& mode, const Terms& a, const Terms& b);
Terms productOf(Format format, const FloatMode& mode, const Terms& a, const Terms& b);
// Nothing if the divisor may be zero, or lies outside the domain of a relaxed division.
std::optional<Terms> reciprocalOf(Format format, const Terms& divisor);
// The same expression after a conversion, which lets a compiler do any of it in either format.
Terms convertedTerms(Format from, Format to, Terms terms);

// The results of every grouping.
Lane everyGrouping(Format format, const Terms& terms);
// The same set as `result`, which came from one operation. It keeps `terms` for those that use it.
Lane asWritten(Format format, const Lane& result, const Terms& terms);

// Whether two groupings of the lane's expression, or of one that uses it, may round differently.
bool roundsWhenRegrouped(const Lane& lane);
// Whether even an operation that does not round, such as a comparison, may see more than the lane allows.
bool dependsOnGrouping(const Lane& lane);
// What it may see.
FloatSet regroupedSet(Format format, const Lane& lane);
// Bits cannot carry terms, yet a compiler may undo what is done to them, and then regroup. So they are those
// of every grouping.
Lane regroupedBits(unsigned bits, const Lane& lane);
// The lane's own set, where no compiler can see how it was made.
Lane withoutTerms(Format format, const Lane& lane);

}  // namespace clv
