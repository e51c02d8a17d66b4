// One scalar of a value: the set of bit patterns that a conforming driver may hold there.
#pragma once

#include <cstdint>
#include <string_view>

namespace clv {

// A lane describes itself, so reinterpreting it at the same width is a plain copy: integer operations
// accept a Floats lane and float operations an Ints lane.
enum class Kind : uint8_t {
  Exact,    // `bits`, zero-extended
  Floats,   // a FloatSet (float_set.h)
  Ints,     // `bits` up to `extra`, wrapping at the lane's width
  Unknown,  // some value
  Void,     // no value: it must not steer a branch, an address or a divisor
  Pointer,  // an object and an offset (program/pointer.h); as a number it is Unknown
};

// Why a lane is Unknown or Void.
enum class Cause : uint8_t {
  None,
  Uninitialised,
  MissingReturn,
  Padding,
  OutOfRangeConversion,
  OutsideDomain,      // the specification leaves the builtin undefined for these arguments
  UndefinedConstant,  // the compiler folded an undefined expression
  PossiblyUndefined,  // Void for some members of the operands' sets only
  NoAccuracyBound,
  ImplementationDefined,
  Reassociation,
  NanBits,
  Address,
  AtomicOrder,
  WideSet,
};
std::string_view describe(Cause cause);

// An index into a program's source locations; 0 is "not known yet".
using LocationId = uint32_t;

struct Lane {
  // The unrounded product may take this lane's place in a sum. An Exact lane keeps a double in `extra`:
  // a float's product, what rounding took from a double's, or NaN if it is only known to round to `bits`.
  static constexpr uint8_t kProduct = 1;
  // No wider than the bound that the specification gives the builtin that made it.
  static constexpr uint8_t kWithinBound = 2;
  // A half that the driver may still hold as a float (float_operand.h).
  static constexpr uint8_t kWide = 4;
  // Made by arithmetic that unsafe math may regroup with its users. An Exact lane keeps a double in
  // `extra`: a bound on every partial result if they are all whole numbers, and 0 otherwise.
  static constexpr uint8_t kRegroupable = 8;

  uint64_t bits = 0;
  uint64_t extra = 0;
  // Where an Unknown or Void lane arose. Operations pass it on with the cause, and leave 0 in a lane
  // that arises in them, for the machine to fill in. An Ints lane narrowed from an Unknown keeps both.
  LocationId origin = 0;
  Kind kind = Kind::Exact;
  uint8_t flags = 0;
  Cause cause = Cause::None;
  uint8_t members = 0;  // Floats: which of NaN, the zeros and the interval belong to the set

  static constexpr Lane exact(uint64_t value) { return {.bits = value}; }
  static constexpr Lane unknown(Cause why, LocationId where = 0) {
    return {.origin = where, .kind = Kind::Unknown, .cause = why};
  }
  static constexpr Lane voided(Cause why, LocationId where = 0) {
    return {.origin = where, .kind = Kind::Void, .cause = why};
  }

  constexpr bool isExact() const { return kind == Kind::Exact; }
  constexpr bool isVoid() const { return kind == Kind::Void; }
  friend constexpr bool operator==(const Lane&, const Lane&) = default;
};

// Unknown, Void and Pointer lanes say nothing about their bits.
constexpr bool isOpaque(const Lane& lane) { return lane.kind >= Kind::Unknown; }

// The result of an operation that can say nothing because one of these operands is opaque.
constexpr Lane opaqueResult(const Lane& a, const Lane& b = {}) {
  const bool second = b.isVoid() ? !a.isVoid() || a.cause == Cause::PossiblyUndefined : !isOpaque(a);
  const Lane& source = second ? b : a;
  if (source.kind == Kind::Pointer) return Lane::unknown(Cause::Address);
  return source.isVoid() ? Lane::voided(source.cause, source.origin)
                         : Lane::unknown(source.cause, source.origin);
}

}  // namespace clv
