// The fast path: scalar instructions whose operands are exact. Each shortcut gives the very lane that the
// general operation would, and leaves to it whatever is undefined or not exact.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/program/program.h"

namespace clv::machine {

class Registers;

enum class Shortcut : uint8_t {
  None,
  Move,
  Select,
  Add,
  Subtract,
  Multiply,
  SignedAdd,  // these three must not wrap
  SignedSubtract,
  SignedMultiply,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  SignedShiftRight,
  Quotient,
  Remainder,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  SignedLess,
  SignedLessOrEqual,
  Resize,  // truncates, or extends with zeros
  SignExtend,
  Offset,
  FloatBinary,
  FloatCompare,
};

// An instruction, decoded once for all launches.
struct ShortStep {
  Shortcut shortcut = Shortcut::None;     // of a scalar instruction
  Shortcut forEachLane = Shortcut::None;  // the same, for a vector too
  uint8_t operandBits = 64;
  ir::Operand result = 0, a = 0, b = 0;
  uint64_t mask = 0;  // of the result
  const ir::Instruction* instruction = nullptr;
};

// One for each instruction. With `watchesFloats`, none hides what FoldedChoices must see.
std::vector<ShortStep> shortStepsOf(const ir::Function& function, bool watchesFloats);

// Runs from `step` on, and returns the first that needs the general operation: a block's end at the latest.
const ShortStep* takeShortcuts(const ShortStep* step, Registers registers, const FloatMode& mode);

}  // namespace clv::machine
