// "Relational Functions".
#include <cmath>
#include <limits>

#include "reference/builtins/lanewise.h"
#include "reference/builtins/passed_floats.h"
#include "reference/builtins/sections.h"
#include "reference/numeric/float_operand.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_set.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

constexpr std::array kSignedIntegers{Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64};

// True is 1 for a scalar, and all ones in a vector.
ValueType truthType(ValueType operand) { return operand.lanes == 1 ? kInt : gentype::signedLike(operand); }
Lane truth(const LaneCall& call, const Lane& condition) {
  const ValueType result = call.signature.result;
  return result.lanes == 1 ? zeroExtend(1, 32, condition) : signExtend(1, bitsOf(result.scalar), condition);
}

Lane topBit(Scalar type, const Lane& lane) {
  return intCompare(IntPredicate::SLt, bitsOf(type), lane, Lane::exact(0));
}

// The patterns on both sides of each border between classes, signalling NaNs among them.
std::vector<uint64_t> classBorders(Format format) {
  const uint64_t normal = encode(format, leastNormal(format));
  const uint64_t infinity = encode(format, std::numeric_limits<double>::infinity());
  const uint64_t sign = signBitOf(format.bits);
  std::vector<uint64_t> patterns;
  for (const uint64_t bits :
       {uint64_t{0}, uint64_t{1}, normal - 1, normal, infinity - 1, infinity, infinity + 1, sign - 1}) {
    patterns.insert(patterns.end(), {bits, bits | sign});
  }
  return patterns;
}

std::vector<InputRow> borderInputs(const Signature& signature) {
  const Format format = formatOf(signature.parameters[0].scalar);
  std::vector<InputRow> rows;
  for (const uint64_t x : classBorders(format)) {
    if (signature.parameters.size() == 1) {
      rows.push_back({x});
    } else {
      for (const uint64_t y : {x, x ^ 1, x ^ signBitOf(format.bits)}) rows.push_back({x, y});
    }
  }
  return rows;
}

Builtin comparison(const char* name, FloatPredicate predicate) {
  return {.name = name,
          .section = Section::Relational,
          .signatures = gentype::over(gentype::kFloats,
                                      [](ValueType type) {
                                        return Signatures{{truthType(type), {type, type}}};
                                      }),
          .evaluate = eachLane([predicate](const LaneCall& call) {
            return truth(call, floatCompare(predicate, formatOf(call.type()), call.mode, call[0], call[1]));
          }),
          .hardInputs = borderInputs};
}

// A test that changes at most once along a piece of a set.
using FloatTest = bool (*)(Format, double);

Lane classify(FloatTest test, Format format, const FloatMode& mode, const Lane& lane) {
  if (isOpaque(lane)) return opaqueResult(lane);
  const FloatSet set = operandOf(format, mode, lane);
  if (auto lacking = withoutNonFinite(format, mode, set)) return *lacking;
  bool mayHold = false;
  bool mayFail = false;
  auto admit = [&](double value) { (test(format, value) ? mayHold : mayFail) = true; };
  for (const Piece piece : piecesOf(carrierOf(format), set)) {
    admit(piece.lo);
    admit(piece.hi);
  }
  // Only a NaN that was never computed has a sign.
  for (const double sign : {1.0, -1.0}) {
    const bool hasSign = !lane.isExact() || (sign < 0) == ((lane.bits & signBitOf(format.bits)) != 0);
    if (set.nan && hasSign) admit(std::copysign(std::numeric_limits<double>::quiet_NaN(), sign));
  }
  return conditionOf(mayHold, mayFail, lane);
}

Builtin classification(const char* name, FloatTest test) {
  return {.name = name,
          .section = Section::Relational,
          .signatures = gentype::over(gentype::kFloats,
                                      [](ValueType type) {
                                        return Signatures{{truthType(type), {type}}};
                                      }),
          .evaluate = eachLane([test](const LaneCall& call) {
            return truth(call, classify(test, formatOf(call.type()), call.mode, call[0]));
          }),
          .hardInputs = borderInputs};
}

// Random lanes would almost never agree in a wide vector. These runs of 48 agree throughout, or but for
// one lane, in which case every width from 1 to 16 meets that lane in a different place.
std::vector<InputRow> voteInputs(const Signature& signature) {
  const unsigned bits = bitsOf(signature.parameters[0].scalar);
  std::vector<InputRow> rows;
  for (const uint64_t usual : {signBitOf(bits), signBitOf(bits) - 1}) {
    for (unsigned i = 0; i < 2 * 48; ++i)
      rows.push_back({i >= 48 && i % 19 == 0 ? usual ^ maskOf(bits) : usual});
  }
  return rows;
}

Builtin vote(const char* name, IntOp combine) {
  return {.name = name,
          .section = Section::Relational,
          .signatures = gentype::over(kSignedIntegers,
                                      [](ValueType type) {
                                        return Signatures{{kInt, {type}}};
                                      }),
          .evaluate =
              [combine](const Call& call) {
                const ValueType type = call.signature.parameters[0];
                Lane result = topBit(type.scalar, call.arguments[0][0]);
                for (unsigned i = 1; i < type.lanes; ++i)
                  result = intBinary(combine, 1, result, topBit(type.scalar, call.arguments[0][i]));
                *call.result = zeroExtend(1, 32, result);
              },
          .hardInputs = voteInputs};
}

Lane select(const LaneCall& call) {
  const Lane second = call.signature.result.lanes > 1
                          ? topBit(call.type(2), call[2])
                          : intCompare(IntPredicate::Ne, bitsOf(call.type(2)), call[2], Lane::exact(0));
  return orQuieted(call.type(), choose(call.type(), second, call[1], call[0]));
}

Lane bitselect(const LaneCall& call) {
  const unsigned bits = bitsOf(call.type());
  // A mask from a comparison takes one side whole.
  if (const auto mask = signedBounds(bits, call[2]); mask.lo >= -1 && mask.hi <= 0) {
    return choose(call.type(), topBit(call.type(), call[2]), call[1], call[0]);
  }
  const Lane inverse = intBinary(IntOp::Xor, bits, call[2], Lane::exact(maskOf(bits)));
  return intBinary(IntOp::Or, bits, intBinary(IntOp::And, bits, call[0], inverse),
                   intBinary(IntOp::And, bits, call[1], call[2]));
}

// Masks that tell "the top bit" from "not zero", between two values that differ in every bit.
std::vector<InputRow> maskInputs(const Signature& signature) {
  const unsigned bits = bitsOf(signature.result.scalar);
  const uint64_t first = 0x35ca35ca35ca35ca & maskOf(bits);
  std::vector<InputRow> rows;
  for (const uint64_t mask : {uint64_t{0}, uint64_t{1}, uint64_t{1} << bits / 2, signBitOf(bits) - 1,
                              signBitOf(bits), maskOf(bits)}) {
    rows.push_back({first, first ^ maskOf(bits), mask});
  }
  return rows;
}

Builtin selection(const char* name, Lane (*reference)(const LaneCall&), Signatures (*overloads)(ValueType)) {
  return {.name = name,
          .section = Section::Relational,
          .signatures = gentype::over(gentype::kScalars, overloads),
          .evaluate = eachLane(reference),
          .hardInputs = maskInputs};
}

}  // namespace

std::vector<Builtin> relationalBuiltins() {
  return {
      comparison("isequal", kEqual),
      comparison("isnotequal", kLess | kGreater | kUnordered),
      comparison("isgreater", kGreater),
      comparison("isgreaterequal", kGreater | kEqual),
      comparison("isless", kLess),
      comparison("islessequal", kLess | kEqual),
      comparison("islessgreater", kLess | kGreater),
      comparison("isordered", kLess | kEqual | kGreater),
      comparison("isunordered", kUnordered),
      classification("isfinite", [](Format, double x) { return std::isfinite(x); }),
      classification("isinf", [](Format, double x) { return std::isinf(x); }),
      classification("isnan", [](Format, double x) { return std::isnan(x); }),
      classification(
          "isnormal",
          [](Format format, double x) { return std::isfinite(x) && std::abs(x) >= leastNormal(format); }),
      classification("signbit", [](Format, double x) { return std::signbit(x); }),
      vote("any", IntOp::Or),
      vote("all", IntOp::And),
      selection("bitselect", bitselect,
                [](ValueType type) {
                  return Signatures{{type, {type, type, type}}};
                }),
      selection("select", select,
                [](ValueType type) {
                  return Signatures{{type, {type, type, gentype::signedLike(type)}},
                                    {type, {type, type, gentype::unsignedLike(type)}}};
                }),
  };
}

}  // namespace clv::builtins
