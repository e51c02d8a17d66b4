// What an instruction computes from.
#pragma once

#include "reference/program/program.h"

namespace clv::ir {

// It works something out, where other instructions move values or reach memory.
constexpr bool isOperation(Op op) {
  using enum Op;
  return op == Select || op == IntBinary || op == IntCompare || (op >= FloatBinary && op <= Builtin) ||
         op == Atomic || op == Collective || op == ImageRead;
}

constexpr bool isComparison(Op op) { return op == Op::IntCompare || op == Op::FloatCompare; }
constexpr bool isArithmetic(Op op) { return op == Op::IntBinary || op == Op::FloatBinary; }

// Calls visit(operand, lanes) for each value that goes into its result, or that it stores, returns or prints.
// Addresses and coordinates are not among them.
template <typename Visit>
void forEachValueOperand(const Program& program, const Function& function, const Instruction& instruction,
                         const Visit& visit) {
  const auto one = [&](Operand operand, unsigned lanes) {
    if (operand != kNoOperand && lanes > 0) visit(operand, lanes);
  };
  const auto listed = [&](uint32_t list, const auto& lanesOf) {
    for (size_t i = 0; i < function.lists[list].size(); ++i) one(function.lists[list][i], lanesOf(i));
  };
  const unsigned lanes = instruction.type.lanes;
  const uint32_t detail = instruction.detail;
  switch (instruction.op) {
    case Op::Gather: return listed(detail, [](size_t) { return 1; });
    case Op::Builtin:
      return listed(instruction.a,
                    [&](size_t i) { return program.builtinCalls[detail].signature.parameters[i].lanes; });
    case Op::Collective:
      return listed(instruction.a,
                    [&](size_t i) { return program.collectiveCalls[detail].signature.parameters[i].lanes; });
    case Op::Call:
      return listed(instruction.a,
                    [&](size_t i) { return program.functions[detail].parameters[i].type.lanes; });
    case Op::Printf:
      return listed(instruction.a, [&](size_t i) { return program.printfCalls[detail].types[i].lanes; });
    case Op::ExtractLane: return one(instruction.a, instruction.from.lanes), one(instruction.b, 1);
    case Op::InsertLane: return one(instruction.a, lanes), one(instruction.b, 1), one(instruction.c, 1);
    case Op::Repack: return one(instruction.a, instruction.from.lanes);
    case Op::Select:
      return one(instruction.a, instruction.from.lanes), one(instruction.b, lanes), one(instruction.c, lanes);
    case Op::Store: return one(instruction.b, lanes);
    case Op::Atomic: return one(instruction.b, 1), one(instruction.c, 1);
    case Op::ImageWrite: return one(instruction.c, lanes);
    case Op::Return:
    case Op::Restrict: return one(instruction.a, lanes);
    default:
      if (instruction.op <= Op::Convert) one(instruction.a, lanes), one(instruction.b, lanes);
  }
}

// The same for all its other operands: addresses, coordinates, sizes and conditions.
template <typename Visit>
void forEachSteeringOperand(const Function& function, const Instruction& instruction, const Visit& visit) {
  const auto one = [&](Operand operand, unsigned lanes = 1) {
    if (operand != kNoOperand) visit(operand, lanes);
  };
  switch (instruction.op) {
    case Op::ImageRead: one(instruction.c); [[fallthrough]];
    case Op::ImageWrite: return one(instruction.a), one(instruction.b, instruction.from.lanes);
    case Op::RequireValue: return one(instruction.a, instruction.from.lanes);
    case Op::AsyncCopy:
      for (const Operand operand : function.lists[instruction.detail]) one(operand);
      return;
    case Op::Copy:
    case Op::Fill: one(instruction.c); [[fallthrough]];
    case Op::Offset:
    case Op::RequireObject:
    case Op::WaitEvents: one(instruction.b); [[fallthrough]];
    case Op::Load:
    case Op::Store:
    case Op::Seal:
    case Op::SpaceOf:
    case Op::Branch:
    case Op::Switch:
    case Op::Query:
    case Op::Barrier:
    case Op::Atomic:
    case Op::ImageQuery:
    case Op::Fence: return one(instruction.a);
    default: return;
  }
}

}  // namespace clv::ir
