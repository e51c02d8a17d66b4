// Float operators and conversions over lanes, with every freedom that the mode grants.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "reference/numeric/format.h"
#include "reference/numeric/lane.h"

namespace clv {

enum class FloatOp : uint8_t { Add, Sub, Mul, Div };
enum class Contraction : uint8_t { Allowed, Off };

// Where contraction is allowed, Mul marks an inexact result Lane::kProduct, and Add and Sub admit the
// unrounded value of a marked operand. Here and in floatCompare, one object passed as both operands is one
// value, so its square is never negative.
Lane floatBinary(FloatOp op, Format format, const FloatMode& mode, const Lane& a, const Lane& b,
                 Contraction contraction = Contraction::Allowed);
// Lanes side by side, or with a mask of 0 one lane that stands for all.
struct LaneRow {
  const Lane* first = nullptr;
  unsigned mask = 0;

  const Lane& operator[](unsigned index) const { return first[index & mask]; }
};
// Exact lanes without flags, by their bits.
struct ExactRow {
  const uint64_t* first = nullptr;

  Lane operator[](unsigned index) const { return Lane::exact(first[index]); }
};
template <typename Row>
struct Pairs {
  std::span<const uint16_t> indices;
  Row a, b;
  Lane* results = nullptr;
};
constexpr bool isBounded(const Lane& lane) { return lane.cause == Cause::None && !isOpaque(lane); }
// The same for many operands, sooner. False, with the results unfinished, unless each is bounded.
template <typename Row>
bool floatBinaryOfEach(FloatOp op, Format format, const FloatMode& mode, const Pairs<Row>& pairs,
                       Contraction contraction);
Lane floatNegate(Format format, const FloatMode& mode, const Lane& lane);

// A predicate is the set of relations for which it holds: `a <= b` is kLess | kEqual.
using FloatPredicate = uint8_t;
constexpr FloatPredicate kEqual = 1, kGreater = 2, kLess = 4, kUnordered = 8;
// A one-bit lane.
Lane floatCompare(FloatPredicate predicate, Format format, const FloatMode& mode, const Lane& a,
                  const Lane& b);

struct Conversion {
  Scalar from, to;
  std::optional<Rounding> rounding;  // absent: the language's default for the destination
  bool saturate = false;
  bool ofProduct = false;  // the operand is the result of a multiplication
  bool ofStorage = false;  // by vload_half or vstore_half, across which nothing is regrouped
};
// Between any two scalar types, as a cast or a convert_ builtin does.
Lane convert(const Conversion& conversion, const FloatMode& mode, const Lane& lane);

}  // namespace clv
