// The shape of a function's control flow.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/program/program.h"

namespace clv::ir {

// The instructions of a block, its terminator last.
std::span<const Instruction> codeOf(const Function& function, uint32_t block);
// Indices into Function::edges.
std::vector<uint32_t> edgesFrom(const Function& function, uint32_t block);

struct Loop {
  uint32_t header = 0;
  std::vector<uint32_t> backEdges;
  std::vector<bool> contains;  // by block
};
std::vector<Loop> loopsOf(const Function& function);

// By a Jump, or by a Branch or a Switch on these bits.
inline uint32_t edgeTaken(const Function& function, const Instruction& terminator, uint64_t bits) {
  if (terminator.op != Op::Switch)
    return terminator.detail + (terminator.op == Op::Branch && bits == 0 ? 1 : 0);
  const SwitchTable& table = function.switches[terminator.detail];
  const auto found = std::ranges::find(table.cases, bits, &SwitchTable::Case::value);
  return found != table.cases.end() ? found->edge : table.defaultEdge;
}

// By register; null for a parameter, a phi or a lane of a vector.
std::vector<const Instruction*> definitionsOf(const Function& function);

}  // namespace clv::ir
