// What the shortcuts compute, for one work-item or for a warp. Each is false where the general operation is
// needed.
#pragma once

#include <algorithm>
#include <utility>

#include "reference/machine/shortcuts.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"
#include "reference/program/pointer.h"

namespace clv::machine {

// With a scale up to this, no offset needs clamping.
constexpr int64_t kLargestScale = 1 << 24;

inline Contraction contractionOf(const ir::Instruction& instruction) {
  return (instruction.flags & ir::kNoContraction) != 0 ? Contraction::Off : Contraction::Allowed;
}

// For the shortcuts from Add to SignExtend.
[[gnu::always_inline]] inline bool computeBits(Shortcut shortcut, const ShortStep& step, uint64_t a,
                                               uint64_t b, uint64_t& result) {
  using enum Shortcut;
  const unsigned bits = step.operandBits;
  const auto give = [&](uint64_t value) {
    result = value & step.mask;
    return true;
  };
  const auto signedA = [&] { return signExtend(a, bits); };
  const auto signedB = [&] { return signExtend(b, bits); };
  int64_t wide = 0;
  const auto giveIfItFits = [&](int64_t value) __attribute__((always_inline)) {
    return give(value) && signExtend(value, bits) == value;
  };
  // Signed and unsigned division agree on these.
  const auto dividesPlainly = [&] { return b != 0 && (a | b) <= step.mask >> 1; };

  switch (shortcut) {
    case Add: return give(a + b);
    case Subtract: return give(a - b);
    case Multiply: return give(a * b);
    case SignedAdd:
      return bits <= 32 ? giveIfItFits(signedA() + signedB())
                        : !__builtin_add_overflow(signedA(), signedB(), &wide) && give(wide);
    case SignedSubtract:
      return bits <= 32 ? giveIfItFits(signedA() - signedB())
                        : !__builtin_sub_overflow(signedA(), signedB(), &wide) && give(wide);
    case SignedMultiply:
      return bits <= 32 ? giveIfItFits(signedA() * signedB())
                        : !__builtin_mul_overflow(signedA(), signedB(), &wide) && give(wide);
    case And: return give(a & b);
    case Or: return give(a | b);
    case Xor: return give(a ^ b);
    case ShiftLeft: return b < bits && give(a << b);
    case ShiftRight: return b < bits && give(a >> b);
    case SignedShiftRight: return b < bits && give(signedA() >> b);
    case Quotient: return dividesPlainly() && give(a / b);
    case Remainder: return dividesPlainly() && give(a % b);
    case Equal: return give(a == b);
    case NotEqual: return give(a != b);
    case Less: return give(a < b);
    case LessOrEqual: return give(a <= b);
    case SignedLess: return give(signedA() < signedB());
    case SignedLessOrEqual: return give(signedA() <= signedB());
    case Resize: return give(a);
    case SignExtend: return give(signedA());
    default: return false;
  }
}

// `scale` is at most kLargestScale. A negative number counts as too large.
[[gnu::always_inline]] inline bool moveOffset(uint64_t elements, uint32_t scale, uint64_t& offset) {
  const uint64_t before = std::exchange(offset, offset + (elements & UINT32_MAX) * scale);
  return (before | elements | offset) >> 31 == 0;
}

// The bytes that the result of an Offset may reach, or 0 for as many as before.
inline uint32_t reachOf(const ir::Instruction& offset) { return offset.c == ir::kNoOperand ? 0 : offset.c; }

[[gnu::always_inline]] inline bool offsetSinglePointer(const ShortStep& step, const Lane& base,
                                                       const Lane& index, Lane& result) {
  if (base.kind != Kind::Pointer || !index.isExact()) return false;
  ir::Pointer pointer = ir::pointerOf(base);
  uint64_t offset = ir::offsetIn(base.bits);
  if (pointer.alternatives != 0 ||
      !moveOffset(signExtend(index.bits, step.operandBits), step.instruction->detail, offset))
    return false;
  pointer.offset = static_cast<int32_t>(offset);
  pointer.stride = 0;
  if (const uint32_t reach = reachOf(*step.instruction); reach != 0) {
    pointer.begin = std::max(pointer.begin, pointer.offset);
    pointer.end = static_cast<int32_t>(std::min<int64_t>(pointer.end, int64_t{pointer.offset} + reach));
  }
  result = ir::pointerLane(ir::objectOf(base), pointer);
  return true;
}

}  // namespace clv::machine
