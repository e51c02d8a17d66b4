// Arithmetic on pointers, which keeps what they point into.
#pragma once

#include <cstdint>

#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane.h"
#include "reference/numeric/scalar.h"

namespace clv::machine {

// base + index * scale, the index being signed and `indexBits` wide.
Lane offsetPointer(const Lane& base, const Lane& index, unsigned indexBits, int64_t scale);
// The same pointer, which may reach only the `bytes` that start at it.
Lane confinePointer(const Lane& lane, uint64_t bytes);

// For integers of which at least one is a pointer to an object of this alignment.
Lane addressBinary(IntOp op, unsigned bits, const Lane& a, const Lane& b, uint64_t alignment);
Lane addressCompare(IntPredicate predicate, const Lane& a, const Lane& b);

// As join(), but two pointers into one object stay a pointer.
Lane joinValues(Scalar type, const Lane& a, const Lane& b);

}  // namespace clv::machine
