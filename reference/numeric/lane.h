// One scalar of a value: the set of bit patterns that a conforming driver may hold there.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string_view>

namespace clv {

// A lane describes itself, so reinterpreting it at the same width is a plain copy: integer operations
// accept a Floats lane and float operations an Ints lane.
enum class Kind : uint8_t {
  Exact,    // `bits`, zero-extended
  Floats,   // a FloatSet (float_set.h)
  Ints,     // a PatternRange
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
  Waived,  // a contested rule (contested.h)
};
std::string_view describe(Cause cause);

// An index into a program's source locations; 0 is "not known yet".
using LocationId = uint32_t;

// The bit patterns of an Ints lane, wrapping at its width.
struct PatternRange {
  uint64_t first, last;
};

// The least and the greatest non-zero member of a Floats lane.
struct FloatInterval {
  double lo, hi;
};

// The fields of an ir::Pointer, as program/pointer.h packs them.
struct PackedPointer {
  uint64_t low, high;
  uint8_t life;
};

// What an Exact float or double keeps of the product that was rounded to it: for a float the whole
// product, and for a double what rounding took, which for a widened float is more than half a unit. By
// default, the product is only known to round to the lane.
struct KeptProduct {
  double value = std::numeric_limits<double>::quiet_NaN();

  constexpr bool isKnown() const { return value == value; }  // NOLINT(misc-redundant-expression)
};

// The least and the greatest float that a driver may hold for an Exact half.
struct WideEnds {
  float lo, hi;
};

// Two bounds on the expression behind a regroupable lane (regrouping.h), each the high half of a double.
struct TermsNote {
  uint32_t spread, magnitude;
};

// One of the types above shares a word with the others. The lane's kind, and for an Exact lane its flags,
// say which it holds.
class Lane {
 public:
  // The unrounded product may take this lane's place in a sum. An Exact float or double has a KeptProduct.
  static constexpr uint8_t kProduct = 1;
  // No wider than the bound that the specification gives the builtin that made it.
  static constexpr uint8_t kWithinBound = 2;
  // A half that the driver may still hold as a float (float_operand.h). An Exact lane has WideEnds.
  static constexpr uint8_t kWide = 4;
  // Made by arithmetic that unsafe math may regroup with its users. Only regrouping.cpp reads its note.
  static constexpr uint8_t kRegroupable = 8;

  constexpr Lane() = default;

  static constexpr Lane exact(uint64_t value) { return {Kind::Exact, value, 0}; }
  static constexpr Lane ints(PatternRange range, Cause why = Cause::None, LocationId where = 0) {
    return {Kind::Ints, range.first, range.last, why, where};
  }
  // `interval` is two zeros unless `which` has member::kInterval.
  static constexpr Lane floats(uint8_t which, FloatInterval interval) {
    Lane lane{Kind::Floats, std::bit_cast<uint64_t>(interval.lo), std::bit_cast<uint64_t>(interval.hi)};
    lane.members = which;
    return lane;
  }
  static constexpr Lane unknown(Cause why, LocationId where = 0) { return {Kind::Unknown, 0, 0, why, where}; }
  static constexpr Lane voided(Cause why, LocationId where = 0) { return {Kind::Void, 0, 0, why, where}; }
  static constexpr Lane pointer(uint32_t object, PackedPointer fields) {
    Lane lane{Kind::Pointer, fields.low, fields.high, Cause::None, object};
    lane.members = fields.life;
    return lane;
  }

  constexpr bool isExact() const { return kind == Kind::Exact; }
  // Exact, and its bits are all that an integer operation can see.
  constexpr bool isPlain() const { return isExact() && (flags & kRegroupable) == 0; }
  constexpr bool isVoid() const { return kind == Kind::Void; }

  constexpr PatternRange patterns() const { return {bits, second_}; }
  constexpr FloatInterval interval() const {
    return {std::bit_cast<double>(bits), std::bit_cast<double>(second_)};
  }
  constexpr PackedPointer packedPointer() const { return {bits, second_, members}; }
  constexpr KeptProduct keptProduct() const { return std::bit_cast<KeptProduct>(second_); }
  constexpr WideEnds wideEnds() const { return std::bit_cast<WideEnds>(second_); }
  constexpr TermsNote termsNote() const { return std::bit_cast<TermsNote>(second_); }

  // For a lane without an interval. Each sets its flag, and clears those of the other two.
  constexpr void keep(KeptProduct product) { keep(kProduct, std::bit_cast<uint64_t>(product)); }
  constexpr void keep(WideEnds ends) { keep(kWide, std::bit_cast<uint64_t>(ends)); }
  constexpr void keep(TermsNote note) { keep(kRegroupable, std::bit_cast<uint64_t>(note)); }

  friend constexpr bool operator==(const Lane&, const Lane&) = default;

  uint64_t bits = 0;  // of an Exact lane

 private:
  constexpr Lane(Kind what, uint64_t first, uint64_t second, Cause why = Cause::None, LocationId where = 0)
      : bits(first), second_(second), origin(where), kind(what), cause(why) {}

  constexpr void keep(uint8_t flag, uint64_t word) {
    flags = (flags & kWithinBound) | flag;
    second_ = word;
  }

  uint64_t second_ = 0;

 public:
  // Where an Unknown or Void lane arose. Operations pass it on with the cause, and leave 0 in a lane
  // that arises in them, for the machine to fill in. An Ints lane narrowed from an Unknown keeps both.
  // A regroupable lane counts its roundings here.
  LocationId origin = 0;
  Kind kind = Kind::Exact;
  uint8_t flags = 0;
  Cause cause = Cause::None;
  uint8_t members = 0;  // Floats: which of NaN, the zeros and the interval belong to the set
};
static_assert(sizeof(Lane) == 24);

// Unknown, Void and Pointer lanes say nothing about their bits.
constexpr bool isOpaque(const Lane& lane) { return lane.kind >= Kind::Unknown; }

// The specification gives it no bound, so a practical one may be tried (FloatMode::practical).
constexpr bool lacksBound(const Lane& lane) {
  return lane.cause == Cause::NoAccuracyBound || lane.cause == Cause::Reassociation;
}

// The result of an operation that can say nothing because one of these operands is opaque.
constexpr Lane opaqueResult(const Lane& a, const Lane& b = {}) {
  const bool second = b.isVoid() ? !a.isVoid() || a.cause == Cause::PossiblyUndefined : !isOpaque(a);
  const Lane& source = second ? b : a;
  if (source.kind == Kind::Pointer) return Lane::unknown(Cause::Address);
  return source.isVoid() ? Lane::voided(source.cause, source.origin)
                         : Lane::unknown(source.cause, source.origin);
}

}  // namespace clv
