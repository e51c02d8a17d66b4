// Integer operators over lanes. Void operands give Void results.
#pragma once

#include <cstdint>

#include "reference/numeric/lane.h"

namespace clv {

template <typename T>
struct Bounds {
  T lo, hi;
};

// The tightest bounds on a lane of any kind, read as an integer of that width.
Bounds<uint64_t> unsignedBounds(unsigned bits, const Lane& lane);
Bounds<int64_t> signedBounds(unsigned bits, const Lane& lane);
// `first` up to `last`, wrapping; Exact when they are equal.
Lane intRange(unsigned bits, uint64_t first, uint64_t last);

enum class IntOp : uint8_t { Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor };
enum class IntPredicate : uint8_t { Eq, Ne, ULt, ULe, UGt, UGe, SLt, SLe, SGt, SGe };
enum class Certainty : uint8_t { Never, Possibly, Always };

// Wraps on overflow. A division that may trap, or a shift by the width or more, is Void.
Lane intBinary(IntOp op, unsigned bits, const Lane& a, const Lane& b);
// For Add, Sub and Mul.
Certainty overflowsSigned(IntOp op, unsigned bits, const Lane& a, const Lane& b);
// For the divisions: a zero divisor, or the least signed value over -1.
Certainty divisionTraps(IntOp op, unsigned bits, const Lane& a, const Lane& b);
// A one-bit lane.
Lane intCompare(IntPredicate predicate, unsigned bits, const Lane& a, const Lane& b);

Lane truncate(unsigned fromBits, unsigned toBits, const Lane& lane);
Lane zeroExtend(unsigned fromBits, unsigned toBits, const Lane& lane);
Lane signExtend(unsigned fromBits, unsigned toBits, const Lane& lane);

}  // namespace clv
