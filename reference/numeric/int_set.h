// Sets of integers as arcs on the circle of one width, and their split into runs that are easy to compute on.
#pragma once

#include <cstdint>

#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane.h"
#include "reference/numeric/scalar.h"
#include "reference/numeric/small_list.h"

namespace clv {

using Int128 = __int128;
using UInt128 = unsigned __int128;

// Consecutive bit patterns that share their top bit, so that they ascend both as signed and as unsigned.
using Run = Bounds<uint64_t>;
using Runs = SmallList<Run, 3>;

// Runs that cover a lane of any kind.
Runs runsOf(unsigned bits, const Lane& lane);

constexpr Bounds<Int128> valuesOf(unsigned bits, bool isSigned, Run run) {
  if (isSigned) return {signExtend(run.lo, bits), signExtend(run.hi, bits)};
  return {run.lo, run.hi};
}

constexpr Bounds<Int128> limitsOf(Scalar type) {
  const Int128 count = Int128{1} << bitsOf(type);
  return isSignedInt(type) ? Bounds<Int128>{-count / 2, count / 2 - 1} : Bounds<Int128>{0, count - 1};
}

// A short arc that covers everything added to it.
class IntSet {
 public:
  explicit IntSet(unsigned bits) : mask_(maskOf(bits)) {}

  // The numbers from `lo` to `hi`, reduced to the width.
  void add(Int128 lo, Int128 hi);
  void add(Run run) { add(run.lo, run.hi); }
  // Passes on why `operand` is uncertain, if it says so and no earlier operand did.
  void blame(const Lane& operand);
  // The set must not be empty. The whole circle is Unknown, except for a plain undecided condition.
  Lane lane() const;

 private:
  uint64_t mask_;
  uint64_t first_ = 0;
  uint64_t span_ = 0;  // the number of members, less one
  bool empty_ = true;
  Cause cause_ = Cause::None;
  LocationId origin_ = 0;
};

// The one-bit lane of a test on `a` and `b`.
Lane conditionOf(bool mayHold, bool mayFail, const Lane& a, const Lane& b = {});

}  // namespace clv
