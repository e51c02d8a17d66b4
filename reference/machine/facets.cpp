#include "reference/machine/facets.h"

#include <cmath>

#include "reference/numeric/int_ops.h"

namespace clv::machine {
namespace {

// One member stands for a set.
inline double typicalValue(Scalar type, const Lane& lane) {
  if (lane.kind == Kind::Floats) return lane.interval().lo;
  if (lane.kind == Kind::Pointer) return 1;
  return isFloat(type) ? decode(formatOf(type), lane.bits)
                       : static_cast<double>(signExtend(lane.bits, bitsOf(type)));
}

uint8_t relationOf(double a, double b) {
  return a < b ? facet::kLess : a > b ? facet::kGreater : a == b ? facet::kEqual : 0;
}

uint8_t facetsOfIntegers(const ir::Instruction& instruction, const Lane& a, const Lane& b,
                         const Lane& result) {
  const unsigned bits = bitsOf(instruction.type.scalar);
  if (!a.isExact() || !b.isExact() || !result.isExact()) return 0;
  const int64_t value = signExtend(result.bits, bits);
  const auto op = static_cast<IntOp>(instruction.variant);
  const bool divides = op >= IntOp::UDiv && op <= IntOp::SRem;
  const bool isHigh = bits >= 32 && (value < 0 ? ~value : value) >> (bits / 2 + 4) != 0;
  return (((a.bits | (divides ? b.bits : 0)) & signBitOf(bits)) != 0 ? facet::kSignBit : 0) |
         (isHigh ? facet::kHighHalf : 0) | (a.bits != 0 && b.bits != 0 ? facet::kTelling : 0);
}

uint8_t facetsOfCall(const builtins::Signature& signature, const std::vector<ir::Operand>& operands,
                     const Registers& registers) {
  const auto argument = [&](size_t i) {
    return typicalValue(signature.parameters[i].scalar, *registers.in(operands[i]));
  };
  const double first = argument(0);
  return (first < 0 ? facet::kSignBit : 0) | (first != 0 ? facet::kTelling : 0) |
         (operands.size() > 1 ? relationOf(first, argument(1)) : 0);
}

}  // namespace

uint8_t facetsOf(const ir::Program& program, const ir::Function& function, const ir::Instruction& instruction,
                 const Registers& registers) {
  const auto operand = [&](ir::Operand which) -> const Lane& { return *registers.in(which); };
  switch (instruction.op) {
    case ir::Op::IntBinary:
      return facetsOfIntegers(instruction, operand(instruction.a), operand(instruction.b),
                              operand(instruction.result));
    case ir::Op::FloatBinary:
      return operand(instruction.a).bits != 0 && operand(instruction.b).bits != 0 ? facet::kTelling : 0;
    case ir::Op::Convert:
      return typicalValue(instruction.from.scalar, operand(instruction.a)) < 0 ? facet::kSignBit : 0;
    case ir::Op::Builtin:
      return facetsOfCall(program.builtinCalls[instruction.detail].signature, function.lists[instruction.a],
                          registers);
    default: return 0;
  }
}

void noteComparison(Trace& trace, uint32_t index, const ir::Instruction& comparison, const Lane& a,
                    const Lane& b) {
  const double x = typicalValue(comparison.from.scalar, a), y = typicalValue(comparison.from.scalar, b);
  const bool signsDiffer = (x < 0) != (y < 0);
  const bool isUnsigned = comparison.op == ir::Op::IntCompare &&
                          static_cast<IntPredicate>(comparison.variant) < IntPredicate::SLt;
  trace.facets[index] |=
      (signsDiffer && isUnsigned ? relationOf(y, x) : relationOf(x, y)) | (signsDiffer ? facet::kSignBit : 0);
  if (std::abs(y - x) < std::abs(trace.gaps[index])) trace.gaps[index] = y - x;
}

}  // namespace clv::machine
