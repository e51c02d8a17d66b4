#include "reference/machine/shortcuts.h"

#include <new>
#include <utility>

#include "reference/machine/shortcut_operations.h"
#include "reference/machine/work_item.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"

namespace clv::machine {
namespace {

using enum Shortcut;

Shortcut shortcutFor(IntOp op, bool mustNotWrap) {
  switch (op) {
    case IntOp::Add: return mustNotWrap ? SignedAdd : Add;
    case IntOp::Sub: return mustNotWrap ? SignedSubtract : Subtract;
    case IntOp::Mul: return mustNotWrap ? SignedMultiply : Multiply;
    case IntOp::UDiv:
    case IntOp::SDiv: return Quotient;
    case IntOp::URem:
    case IntOp::SRem: return Remainder;
    case IntOp::Shl: return ShiftLeft;
    case IntOp::LShr: return ShiftRight;
    case IntOp::AShr: return SignedShiftRight;
    case IntOp::And: return And;
    case IntOp::Or: return Or;
    case IntOp::Xor: break;
  }
  return Xor;
}

Shortcut shortcutFor(IntPredicate predicate, ShortStep& step) {
  using enum IntPredicate;
  if (predicate == UGt || predicate == UGe || predicate == SGt || predicate == SGe) std::swap(step.a, step.b);
  switch (predicate) {
    case Eq: return Equal;
    case Ne: return NotEqual;
    case ULt:
    case UGt: return Less;
    case ULe:
    case UGe: return LessOrEqual;
    case SLt:
    case SGt: return SignedLess;
    case SLe:
    case SGe: break;
  }
  return SignedLessOrEqual;
}

Shortcut shortcutFor(const ir::Instruction& instruction, bool watchesFloats, ShortStep& step) {
  switch (instruction.op) {
    case ir::Op::Move: return watchesFloats && isFloat(instruction.from.scalar) ? None : Move;
    case ir::Op::Select: return Select;
    case ir::Op::IntBinary:
      if ((instruction.flags & ir::kExact) != 0) return None;
      step.operandBits = bitsOf(instruction.type.scalar);
      return shortcutFor(static_cast<IntOp>(instruction.variant),
                         (instruction.flags & ir::kNoSignedWrap) != 0);
    case ir::Op::IntCompare: return shortcutFor(static_cast<IntPredicate>(instruction.variant), step);
    case ir::Op::Truncate:
    case ir::Op::ZeroExtend: return Resize;
    case ir::Op::SignExtend: return SignExtend;
    case ir::Op::Offset: return instruction.detail <= kLargestScale ? Offset : None;
    case ir::Op::FloatBinary: return FloatBinary;
    case ir::Op::FloatCompare: return watchesFloats ? None : FloatCompare;
    default: return None;
  }
}

// False if the step needs the general operation.
[[gnu::always_inline]] inline bool takeShortcut(const ShortStep& step, const Registers& registers,
                                                const FloatMode& mode) {
  const Lane &a = *registers.in(step.a), &b = *registers.in(step.b);
  Lane& result = *registers.out(step.result);
  const ir::Instruction& instruction = *step.instruction;
  switch (step.shortcut) {
    case Move: result = a; return true;
    case Select:
      if (!a.isExact()) return false;
      result = a.bits != 0 ? b : *registers.in(instruction.c);
      break;
    case Offset: return offsetSinglePointer(step, a, b, result);
    // The float operations have fast paths of their own, and take any operand.
    case FloatBinary:
      new (&result)
          Lane(floatBinary(static_cast<FloatOp>(instruction.variant), formatOf(instruction.type.scalar), mode,
                           a, b, contractionOf(instruction)));
      break;
    case FloatCompare:
      new (&result) Lane(floatCompare(instruction.variant, formatOf(instruction.from.scalar), mode, a, b));
      break;
    default: {
      uint64_t bits = 0;
      if (!a.isPlain() || !b.isPlain() || !computeBits(step.shortcut, step, a.bits, b.bits, bits))
        return false;
      result = Lane::exact(bits);
      return true;
    }
  }
  stampOrigins(&result, 1, instruction.location);
  return !lacksBound(result);
}

}  // namespace

std::vector<ShortStep> shortStepsOf(const ir::Function& function, bool watchesFloats) {
  std::vector<ShortStep> steps;
  steps.reserve(function.code.size());
  for (const ir::Instruction& instruction : function.code) {
    const bool isUnary = instruction.b == ir::kNoOperand;
    ShortStep step{.operandBits = static_cast<uint8_t>(bitsOf(instruction.from.scalar)),
                   .result = instruction.result,
                   .a = instruction.a,
                   .b = isUnary ? instruction.a : instruction.b,
                   .mask = maskOf(bitsOf(instruction.type.scalar)),
                   .instruction = &instruction};
    step.forEachLane = shortcutFor(instruction, watchesFloats, step);
    if (instruction.type.lanes == 1) step.shortcut = step.forEachLane;
    steps.push_back(step);
  }
  return steps;
}

const ShortStep* takeShortcuts(const ShortStep* step, Registers registers, const FloatMode& mode) {
  while (step->shortcut != None && takeShortcut(*step, registers, mode)) ++step;
  return step;
}

}  // namespace clv::machine
