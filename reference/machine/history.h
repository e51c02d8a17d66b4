// What a Trace keeps of each of its nodes, when it is to explain one value.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "reference/program/instruction.h"

namespace clv::machine {

struct Event {
  struct Value {
    Scalar type;
    std::vector<Lane> lanes;
  };

  const ir::Instruction* instruction = nullptr;  // null for an input
  std::vector<Value> values;                     // the operands, or the input itself
  // Of an input: its argument, and its offset there unless that is passed by value.
  uint32_t argument = 0;
  std::optional<uint64_t> offset;
};

}  // namespace clv::machine
