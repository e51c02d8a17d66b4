// What can be done with a lane of any type: joining, slicing, and asking what it allows.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "reference/numeric/lane.h"
#include "reference/numeric/scalar.h"

namespace clv {

// The smallest lane that holds both. Void with a value is Void, by Cause::PossiblyUndefined.
Lane join(Scalar type, const Lane& a, const Lane& b);
// `a` or `b` by a one-bit condition; their join when it is undecided, and Void when it is Void.
Lane choose(Scalar type, const Lane& condition, const Lane& a, const Lane& b);

// Byte `index` (0 is the lowest) of a lane that is `bytes` wide.
Lane byteOf(const Lane& lane, unsigned bytes, unsigned index);
// The lane made of these byte lanes, lowest first.
Lane fromBytes(std::span<const Lane> bytes);

// Only the width of `type` matters: a Floats lane is read as floats, an Ints lane as integers.
bool allows(const Lane& lane, Scalar type, uint64_t observed);
// An integer with one allowed value, or a float within its builtin's bound or 1 part in 256 (2^37 for a
// double).
bool isPinned(const Lane& lane, Scalar type, bool asFloat = false);

// In hex and decimal: `0x40000000 (2)`.
std::string describeBits(Scalar type, uint64_t bits);
// The whole set in the same style: `0x3fffffff (1.99999988) to 0x40000001 (2.00000024), or NaN`.
std::string describe(const Lane& lane, Scalar type);

}  // namespace clv
