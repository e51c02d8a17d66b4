// "Integer Functions" and "Extended Bit Operations".
#include <algorithm>
#include <bit>

#include "reference/builtins/integer_inputs.h"
#include "reference/builtins/integer_rule.h"
#include "reference/builtins/sections.h"

namespace clv::builtins {
namespace {

using gentype::kIntegers;
using gentype::over;
using gentype::signedLike;
using gentype::unsignedLike;

constexpr std::array k32BitIntegers{Scalar::I32, Scalar::U32};

Signatures unary(ValueType type) { return {{type, {type}}}; }
Signatures binary(ValueType type) { return {{type, {type, type}}}; }
Signatures ternary(ValueType type) { return {{type, {type, type, type}}}; }
Signatures unaryToUnsigned(ValueType type) { return {{unsignedLike(type), {type}}}; }
Signatures binaryToUnsigned(ValueType type) { return {{unsignedLike(type), {type, type}}}; }
Signatures widening(ValueType type) {
  const unsigned bits = 2 * bitsOf(type.scalar);
  return {{{isSignedInt(type.scalar) ? signedOfBits(bits) : unsignedOfBits(bits), type.lanes},
           {type, unsignedLike(type)}}};
}
Signatures inserting(ValueType type) { return {{type, {type, type, kUint, kUint}}}; }
Signatures extractingSigned(ValueType type) { return {{signedLike(type), {type, kUint, kUint}}}; }
Signatures extractingUnsigned(ValueType type) { return {{unsignedLike(type), {type, kUint, kUint}}}; }

// A vector's limits may also be scalars.
template <size_t Limits>
Signatures limited(ValueType type) {
  Signatures signatures{{type, std::vector(1 + Limits, type)}};
  if (type.lanes > 1) {
    signatures.push_back({type, std::vector(1 + Limits, ValueType{type.scalar, 1})});
    signatures.back().parameters[0] = type;
  }
  return signatures;
}

// The exact results, under the names that the specification gives them.
namespace exact {

Int128 saturated(Scalar type, Int128 value) {
  return std::clamp(value, limitsOf(type).lo, limitsOf(type).hi);
}
// Two ulongs have a product beyond Int128.
UInt128 unsignedProduct(const Integers& a) { return UInt128{a.bits(0)} * a.bits(1); }

Int128 abs(const Integers& a) { return std::max(a[0], -a[0]); }
Int128 absDiff(const Integers& a) { return std::max(a[0] - a[1], a[1] - a[0]); }
Int128 addSat(const Integers& a) { return saturated(a.type, a[0] + a[1]); }
Int128 subSat(const Integers& a) { return saturated(a.type, a[0] - a[1]); }
Int128 hadd(const Integers& a) { return (a[0] + a[1]) >> 1; }
Int128 rhadd(const Integers& a) { return (a[0] + a[1] + 1) >> 1; }
Int128 min(const Integers& a) { return std::min(a[0], a[1]); }
Int128 max(const Integers& a) { return std::max(a[0], a[1]); }
Int128 clamp(const Integers& a) { return std::clamp(a[0], a[1], a[2]); }
Int128 clz(const Integers& a) { return a.width() - std::bit_width(a.bits(0)); }
Int128 ctz(const Integers& a) { return std::min<unsigned>(std::countr_zero(a.bits(0)), a.width()); }
Int128 popcount(const Integers& a) { return std::popcount(a.bits(0)); }
Int128 mulHi(const Integers& a) {
  return isSignedInt(a.type) ? a[0] * a[1] >> a.width()
                             : static_cast<Int128>(unsignedProduct(a) >> a.width());
}
Int128 madHi(const Integers& a) { return mulHi(a) + a[2]; }
Int128 madSat(const Integers& a) {
  if (isSignedInt(a.type)) return saturated(a.type, a[0] * a[1] + a[2]);
  return static_cast<Int128>(std::min<UInt128>(unsignedProduct(a) + a.bits(2), maskOf(a.width())));
}
Int128 mul24(const Integers& a) { return a[0] * a[1]; }
Int128 mad24(const Integers& a) { return a[0] * a[1] + a[2]; }
Int128 rotate(const Integers& a) {
  const UInt128 shifted = UInt128{a.bits(0)} << a.bits(1) % a.width();
  return static_cast<uint64_t>(shifted | shifted >> a.width());
}
Int128 upsample(const Integers& a) { return a[0] * (Int128{1} << a.width()) + a[1]; }

Int128 lowBits(Int128 count) { return (Int128{1} << count) - 1; }
Int128 bitfieldInsert(const Integers& a) {
  return (a[0] & ~(lowBits(a[3]) << a[2])) | (a[1] & lowBits(a[3])) << a[2];
}
Int128 bitfieldExtractUnsigned(const Integers& a) { return a[0] >> a[1] & lowBits(a[2]); }
Int128 bitfieldExtractSigned(const Integers& a) {
  if (a[2] == 0) return 0;
  return signExtend(static_cast<uint64_t>(bitfieldExtractUnsigned(a)), static_cast<unsigned>(a[2]));
}
Int128 bitReverse(const Integers& a) {
  uint64_t reversed = 0;
  for (unsigned bit = 0; bit < a.width(); ++bit) reversed = reversed << 1 | (a.bits(0) >> bit & 1);
  return reversed;
}

}  // namespace exact

bool limitsAreOrdered(const Integers& a) { return a[1] <= a[2]; }
bool factorsFit24Bits(const Integers& a) {
  const Int128 least = isSignedInt(a.type) ? -(1 << 23) : 0;
  return std::min(a[0], a[1]) >= least && std::max(a[0], a[1]) < least + (1 << 24);
}
template <size_t Offset>
bool fieldFits(const Integers& a) {
  return a[Offset] + a[Offset + 1] <= a.width();
}

struct Declaration {
  const char* name;
  Signatures (*overloads)(ValueType);
  IntegerRule rule;
  std::vector<InputRow> (*hardInputs)(const Signature&) = nullptr;
  int languageVersion = 100;
  std::span<const Scalar> scalars = kIntegers;
};

constexpr Lane kAnyValue = Lane::unknown(Cause::ImplementationDefined);

constexpr std::array<Declaration, 19> kCore{{
    {"abs", unaryToUnsigned, {exact::abs}},
    {"abs_diff", binaryToUnsigned, {exact::absDiff, Spread::Distance}, sumInputs},
    {"add_sat", binary, {exact::addSat}, sumInputs},
    {"sub_sat", binary, {exact::subSat}, sumInputs},
    {"hadd", binary, {exact::hadd}, sumInputs},
    {"rhadd", binary, {exact::rhadd}, sumInputs},
    {"min", limited<1>, {exact::min}, sumInputs},
    {"max", limited<1>, {exact::max}, sumInputs},
    {"clamp", limited<2>, {exact::clamp, Spread::Corners, limitsAreOrdered}, clampInputs, 110},
    {"clz", unary, {exact::clz}, bitPatternInputs},
    {"ctz", unary, {exact::ctz, Spread::BitCount}, bitPatternInputs, 200},
    {"popcount", unary, {exact::popcount, Spread::BitCount}, bitPatternInputs, 120},
    {"mul_hi", binary, {exact::mulHi}, productInputs},
    {"mad_hi", ternary, {exact::madHi}, productInputs},
    {"mad_sat", ternary, {exact::madSat}, productInputs},
    {"rotate", binary, {exact::rotate, Spread::Anywhere}, rotateInputs},
    {"upsample", widening, {exact::upsample}, nullptr, 100, kIntegers.first(6)},
    {"mul24",
     binary,
     {exact::mul24, Spread::Corners, factorsFit24Bits, kAnyValue},
     product24Inputs,
     100,
     k32BitIntegers},
    {"mad24",
     ternary,
     {exact::mad24, Spread::Corners, factorsFit24Bits, kAnyValue},
     product24Inputs,
     100,
     k32BitIntegers},
}};

constexpr std::array<Declaration, 4> kExtendedBitOperations{{
    {"bitfield_insert", inserting, {exact::bitfieldInsert, Spread::Anywhere, fieldFits<2>}, bitfieldInputs},
    {"bitfield_extract_signed",
     extractingSigned,
     {exact::bitfieldExtractSigned, Spread::Anywhere, fieldFits<1>},
     bitfieldInputs},
    {"bitfield_extract_unsigned",
     extractingUnsigned,
     {exact::bitfieldExtractUnsigned, Spread::Anywhere, fieldFits<1>},
     bitfieldInputs},
    {"bit_reverse", unary, {exact::bitReverse, Spread::Anywhere}, bitPatternInputs},
}};

Builtin builtinOf(const Declaration& declaration, const char* extension) {
  return {.name = declaration.name,
          .section = Section::Integer,
          .signatures = over(declaration.scalars, declaration.overloads),
          .evaluate = eachLane(declaration.rule),
          .hardInputs = declaration.hardInputs,
          .extension = extension,
          .languageVersion = declaration.languageVersion};
}

}  // namespace

std::vector<Builtin> integerBuiltins() {
  std::vector<Builtin> builtins = integerDotBuiltins();
  for (const Declaration& declaration : kCore) builtins.push_back(builtinOf(declaration, ""));
  for (const Declaration& declaration : kExtendedBitOperations)
    builtins.push_back(builtinOf(declaration, "cl_khr_extended_bit_ops"));
  return builtins;
}

}  // namespace clv::builtins
