#include "reference/machine/shortcuts.h"

#include <algorithm>
#include <new>
#include <utility>

#include "reference/machine/work_item.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"

namespace clv::machine {
namespace {

using enum Shortcut;

// With an index and a scale within these, no offset needs clamping.
constexpr int64_t kLargestIndex = INT32_MAX, kLargestScale = 1 << 24;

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

[[gnu::always_inline]] inline bool offsetSinglePointer(const ShortStep& step, const Lane& base,
                                                       const Lane& index, Lane& result) {
  if (base.kind != Kind::Pointer || !index.isExact()) return false;
  ir::Pointer pointer = ir::pointerOf(base);
  const int64_t elements = signExtend(index.bits, step.operandBits);
  if (pointer.alternatives != 0 || pointer.offset < 0 || elements < 0 || elements > kLargestIndex)
    return false;
  const int64_t offset = pointer.offset + elements * step.instruction->detail;
  if (offset > INT32_MAX) return false;
  pointer.offset = static_cast<int32_t>(offset);
  pointer.stride = 0;
  if (const uint32_t reach = step.instruction->c; reach != 0 && reach != ir::kNoOperand) {
    pointer.begin = std::max(pointer.begin, pointer.offset);
    pointer.end = static_cast<int32_t>(std::min<int64_t>(pointer.end, offset + reach));
  }
  result = ir::pointerLane(ir::objectOf(base), pointer);
  return true;
}

// False if the step needs the general operation.
[[gnu::always_inline]] inline bool takeShortcut(const ShortStep& step, const Registers& registers,
                                                const FloatMode& mode) {
  const Lane &a = *registers.in(step.a), &b = *registers.in(step.b);
  Lane& result = *registers.out(step.result);
  const unsigned bits = step.operandBits;
  const auto exact = [&] { return a.isPlain() && b.isPlain(); };
  const auto give = [&](uint64_t value) {
    result = Lane::exact(value & step.mask);
    return true;
  };
  const auto signedA = [&] { return signExtend(a.bits, bits); };
  const auto signedB = [&] { return signExtend(b.bits, bits); };
  int64_t wide = 0;
  const auto giveIfItFits = [&] {
    return signExtend(static_cast<uint64_t>(wide), bits) == wide && give(wide);
  };
  // Signed and unsigned division agree on these.
  const auto dividesPlainly = [&] { return exact() && b.bits != 0 && (a.bits | b.bits) <= step.mask >> 1; };
  const ir::Instruction& instruction = *step.instruction;

  switch (step.shortcut) {
    case None: return false;
    case Move: result = a; return true;
    case Select:
      if (!a.isExact()) return false;
      result = a.bits != 0 ? b : *registers.in(instruction.c);
      break;
    case Add: return exact() && give(a.bits + b.bits);
    case Subtract: return exact() && give(a.bits - b.bits);
    case Multiply: return exact() && give(a.bits * b.bits);
    case SignedAdd: return exact() && !__builtin_add_overflow(signedA(), signedB(), &wide) && giveIfItFits();
    case SignedSubtract:
      return exact() && !__builtin_sub_overflow(signedA(), signedB(), &wide) && giveIfItFits();
    case SignedMultiply:
      return exact() && !__builtin_mul_overflow(signedA(), signedB(), &wide) && giveIfItFits();
    case And: return exact() && give(a.bits & b.bits);
    case Or: return exact() && give(a.bits | b.bits);
    case Xor: return exact() && give(a.bits ^ b.bits);
    case ShiftLeft: return exact() && b.bits < bits && give(a.bits << b.bits);
    case ShiftRight: return exact() && b.bits < bits && give(a.bits >> b.bits);
    case SignedShiftRight: return exact() && b.bits < bits && give(signedA() >> b.bits);
    case Quotient: return dividesPlainly() && give(a.bits / b.bits);
    case Remainder: return dividesPlainly() && give(a.bits % b.bits);
    case Equal: return exact() && give(a.bits == b.bits);
    case NotEqual: return exact() && give(a.bits != b.bits);
    case Less: return exact() && give(a.bits < b.bits);
    case LessOrEqual: return exact() && give(a.bits <= b.bits);
    case SignedLess: return exact() && give(signedA() < signedB());
    case SignedLessOrEqual: return exact() && give(signedA() <= signedB());
    case Resize: return exact() && give(a.bits);
    case SignExtend: return exact() && give(signedA());
    case Offset: return offsetSinglePointer(step, a, b, result);
    // The float operations have fast paths of their own, and take any operand.
    case FloatBinary:
      new (&result) Lane(floatBinary(
          static_cast<FloatOp>(instruction.variant), formatOf(instruction.type.scalar), mode, a, b,
          (instruction.flags & ir::kNoContraction) != 0 ? Contraction::Off : Contraction::Allowed));
      break;
    case FloatCompare:
      new (&result) Lane(floatCompare(instruction.variant, formatOf(instruction.from.scalar), mode, a, b));
      break;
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
    if (instruction.type.lanes == 1) step.shortcut = shortcutFor(instruction, watchesFloats, step);
    steps.push_back(step.shortcut != None ? step : ShortStep{.instruction = &instruction});
  }
  return steps;
}

const ShortStep* takeShortcuts(const ShortStep* step, Registers registers, const FloatMode& mode) {
  while (step->shortcut != None && takeShortcut(*step, registers, mode)) ++step;
  return step;
}

}  // namespace clv::machine
