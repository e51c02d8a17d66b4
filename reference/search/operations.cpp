#include "reference/search/operations.h"

#include "reference/program/control_flow.h"
#include "reference/program/operands.h"

namespace clv::search {
namespace {

using ir::Instruction;
using ir::Op;

// What becomes of each register of a function.
class Fates {
 public:
  static constexpr uint8_t kUsed = 1, kStored = 2;

  Fates(const ir::Program& program, const ir::Function& function)
      : program_(program), function_(function), fates_(function.registers.size()) {
    while (std::exchange(changed_, false)) {
      // Block by block from the end, so that only loops need further rounds.
      for (auto block = static_cast<uint32_t>(function.blocks.size()); block-- > 0;) {
        for (const uint32_t edge : ir::edgesFrom(function, block)) {
          for (const ir::LaneCopy copy : function.edges[edge].copies) add(copy.from, 1, fates_[copy.to]);
        }
        const auto code = ir::codeOf(function, block);
        for (size_t i = code.size(); i-- > 0;) passBack(code[i]);
      }
    }
  }

  // One with an effect counts as stored.
  uint8_t of(const Instruction& instruction) const {
    if (instruction.op > Op::Load && instruction.op != Op::ImageRead && instruction.op != Op::Collective)
      return kUsed | kStored;
    uint8_t fate = 0;
    for (unsigned lane = 0; lane < instruction.type.lanes; ++lane) fate |= fates_[instruction.result + lane];
    const bool hasSecond =
        instruction.op == Op::Builtin && program_.builtinCalls[instruction.detail].signature.secondResult;
    return hasSecond ? fate | fates_[instruction.b] : fate;
  }

 private:
  void add(ir::Operand operand, unsigned lanes, uint8_t fate) {
    for (unsigned lane = 0; (operand & ir::kConstantBit) == 0 && lane < lanes; ++lane) {
      changed_ |= (fate & ~fates_[operand + lane]) != 0;
      fates_[operand + lane] |= fate;
    }
  }

  void passBack(const Instruction& instruction) {
    const uint8_t fate = of(instruction);
    forEachValueOperand(program_, function_, instruction,
                        [&](ir::Operand operand, unsigned lanes) { add(operand, lanes, fate); });
    if (instruction.op == Op::RequireValue) return;
    forEachSteeringOperand(function_, instruction,
                           [&](ir::Operand operand, unsigned lanes) { add(operand, lanes, fate & kUsed); });
  }

  const ir::Program& program_;
  const ir::Function& function_;
  std::vector<uint8_t> fates_;
  bool changed_ = true;
};

}  // namespace

std::vector<Operation> operationsOf(const machine::PreparedKernel& kernel) {
  std::vector<Operation> operations;
  for (const uint32_t index : kernel.reachable) {
    const ir::Function& function = kernel.program.functions[index];
    const Fates fates(kernel.program, function);
    for (uint32_t block = 0; block < function.blocks.size(); ++block) {
      for (const Instruction& instruction : ir::codeOf(function, block)) {
        if (!function.blocks[block].countsForCoverage || !ir::isOperation(instruction.op) ||
            fates.of(instruction) == 0)
          continue;
        const auto position = static_cast<uint32_t>(&instruction - function.code.data());
        operations.push_back({index, &instruction, kernel.functions[index].firstInstruction + position,
                              (fates.of(instruction) & Fates::kStored) != 0});
      }
    }
  }
  return operations;
}

}  // namespace clv::search
