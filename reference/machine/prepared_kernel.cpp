#include "reference/machine/prepared_kernel.h"

#include <algorithm>

#include "reference/machine/folded_choices.h"
#include "reference/program/control_flow.h"

namespace clv::machine {
namespace {

bool mayWait(std::span<const ir::Instruction> code, const std::vector<bool>& waitingFunctions) {
  return std::any_of(code.begin(), code.end(), [&](const ir::Instruction& instruction) {
    return isRendezvous(instruction.op) ||
           (instruction.op == ir::Op::Call && waitingFunctions[instruction.detail]);
  });
}

std::vector<bool> findWaitingFunctions(const ir::Program& program, const std::vector<uint32_t>& reachable) {
  std::vector<bool> waiting(program.functions.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t index : reachable) {
      if (waiting[index] || !mayWait(program.functions[index].code, waiting)) continue;
      waiting[index] = true;
      changed = true;
    }
  }
  return waiting;
}

// Work-items must meet in the same round of each loop, so the loops around a barrier count their rounds.
void numberLoops(PreparedFunction& function, const std::vector<bool>& waitingFunctions, uint32_t& loops) {
  const ir::Function& code = *function.code;
  function.loopSteps.resize(code.edges.size());
  function.loopsAround.resize(code.blocks.size());
  for (const ir::Loop& loop : ir::loopsOf(code)) {
    bool counted = false;
    for (uint32_t block = 0; block < code.blocks.size(); ++block) {
      if (!loop.contains[block] || !mayWait(ir::codeOf(code, block), waitingFunctions)) continue;
      function.loopsAround[block].push_back(loops);
      counted = true;
    }
    if (!counted) continue;
    for (uint32_t edge = 0; edge < code.edges.size(); ++edge) {
      if (code.edges[edge].block == loop.header) function.loopSteps[edge].loop = loops;
    }
    for (uint32_t edge : loop.backEdges) function.loopSteps[edge].repeats = true;
    ++loops;
  }
}

std::vector<uint8_t> findInterferingCopies(const ir::Function& function) {
  std::vector<uint8_t> interfere(function.edges.size());
  std::vector<size_t> lastWrittenOn(function.registers.size(), SIZE_MAX);
  for (size_t edge = 0; edge < interfere.size(); ++edge) {
    for (const ir::LaneCopy& copy : function.edges[edge].copies) {
      if ((copy.from & ir::kConstantBit) == 0 && lastWrittenOn[copy.from] == edge) interfere[edge] = 1;
      lastWrittenOn[copy.to] = edge;
    }
  }
  return interfere;
}

}  // namespace

PreparedKernel::PreparedKernel(const ir::Program& source, const ir::Kernel& entry)
    : program(source),
      kernel(entry),
      functions(source.functions.size()),
      reachable(ir::reachableFunctions(source, entry.function)) {
  const std::vector<bool> waiting = findWaitingFunctions(program, reachable);
  waits = waiting[kernel.function];
  const auto isLocal = [](const auto& each) { return each.space == ir::Space::Local; };
  hasGroupState = waits || std::ranges::any_of(program.variables, isLocal) ||
                  std::ranges::any_of(kernel.parameters, isLocal);
  mayFoldChoices = machine::mayFoldChoices(program, reachable);
  for (uint32_t index : reachable) {
    const ir::Function& code = program.functions[index];
    functions[index] = {&code, index, registers, blocks, variables, instructions};
    functions[index].waits = waiting[index];
    functions[index].shortSteps = shortStepsOf(code, mayFoldChoices);
    functions[index].definitions = ir::definitionsOf(code);
    functions[index].copiesInterfere = findInterferingCopies(code);
    registers += code.registers.size();
    blocks += code.blocks.size();
    instructions += code.code.size();
    variables += code.variables.size();
    for (const ir::Variable& variable : code.variables) privateBytes += variable.size;
    for (const ir::FunctionParameter& parameter : code.parameters)
      hasRestrict |= parameter.isRestrict && index != kernel.function;
    hasPromises |= code.purity != ir::Purity::None;
    for (const ir::Instruction& instruction : code.code) {
      hasGroupState |= instruction.op == ir::Op::Atomic;
      hasRestrict |= instruction.op == ir::Op::Restrict;
      hasUnorderedAccesses |= program.locations[instruction.location].expression != 0;
    }
    if (waiting[index]) numberLoops(functions[index], waiting, loops);
  }
}

}  // namespace clv::machine
