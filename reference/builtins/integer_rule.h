// Runs an integer builtin that is written for single numbers on lanes that may be sets.
#pragma once

#include <array>
#include <cstdint>

#include "reference/builtins/lanewise.h"
#include "reference/numeric/int_set.h"

namespace clv::builtins {

// Each argument as the number that its type gives its bits.
struct Integers {
  Scalar type;  // of the first argument
  std::array<Int128, kMaxLaneArguments> values{};

  Int128 operator[](size_t index) const { return values[index]; }
  unsigned width() const { return bitsOf(type); }
  uint64_t bits(size_t index) const { return static_cast<uint64_t>(values[index]) & maskOf(width()); }
};

// What is known of the results over a box of arguments in which no top bit changes.
enum class Spread : uint8_t {
  Corners,   // the extremes are at the corners
  Distance,  // the greatest is at a corner, and so is the least unless the arguments may be equal
  BitCount,  // from 0 to the width
  Anywhere,
};

struct IntegerRule {
  Int128 (*value)(const Integers&);  // reduced to the result's width afterwards
  Spread spread = Spread::Corners;
  // Must be convex: it holds inside a box if it does at the corners.
  bool (*domain)(const Integers&) = nullptr;
  Lane outsideDomain = Lane::voided(Cause::OutsideDomain);

  Lane operator()(const LaneCall& call) const;
};

}  // namespace clv::builtins
