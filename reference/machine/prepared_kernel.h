// What the machine works out about a kernel once, for all its launches. With no recursion, each function's
// registers and variables have a fixed place in a work-item.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/machine/shortcuts.h"
#include "reference/program/program.h"

namespace clv::machine {

constexpr uint32_t kNoLoop = ~uint32_t{0};

// Taking an edge starts a loop that holds a barrier, or goes round it.
struct LoopStep {
  uint32_t loop = kNoLoop;
  bool repeats = false;
};

struct PreparedFunction {
  const ir::Function* code = nullptr;  // null if the kernel cannot call it
  uint32_t index = 0;
  uint32_t firstRegister = 0, firstBlock = 0, firstVariable = 0, firstInstruction = 0;
  bool waits = false;  // as for a kernel
  // Both are empty in a function where no work-item waits.
  std::vector<LoopStep> loopSteps;                 // by edge
  std::vector<std::vector<uint32_t>> loopsAround;  // by block

  std::vector<ShortStep> shortSteps;  // by instruction
  // By edge: whether one of its copies reads a register that an earlier one writes.
  std::vector<uint8_t> copiesInterfere;
  std::vector<const ir::Instruction*> definitions;
};

struct PreparedKernel {
  PreparedKernel(const ir::Program& source, const ir::Kernel& entry);

  const ir::Program& program;
  const ir::Kernel& kernel;
  std::vector<PreparedFunction> functions;  // as Program::functions
  std::vector<uint32_t> reachable;
  uint32_t registers = 0, blocks = 0, variables = 0, instructions = 0, loops = 0;
  uint64_t privateBytes = 0;
  bool waits = false;          // at a barrier, a collective or an async copy
  bool hasGroupState = false;  // it waits, or has local memory or atomics
  // What it gives the checkers to do.
  bool hasRestrict = false;  // apart from its own parameters
  bool hasPromises = false;
  bool hasUnorderedAccesses = false;
  bool mayFoldChoices = false;
};

constexpr bool isRendezvous(ir::Op op) {
  return op == ir::Op::Barrier || op == ir::Op::Collective || op == ir::Op::AsyncCopy ||
         op == ir::Op::WaitEvents;
}

}  // namespace clv::machine
