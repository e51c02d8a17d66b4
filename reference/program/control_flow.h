// The shape of a function's control flow.
#pragma once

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

// By register; null for a parameter, a phi or a lane of a vector.
std::vector<const Instruction*> definitionsOf(const Function& function);

}  // namespace clv::ir
