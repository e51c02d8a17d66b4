// The block reads and writes of cl_intel_subgroups.
#pragma once

#include <string>
#include <vector>

#include "reference/frontend/builtin_calls.h"

namespace clv::frontend {

// Each has an overload for a buffer, and one for a 2-D image.
struct BlockFunction {
  std::string name;
  ValueType type;  // of one work-item's data
  bool writes = false;
  std::vector<std::string> extensions;  // any of which has it
};

std::vector<BlockFunction> blockFunctions();
void addBlockBuiltins(LoweringTable& table);

}  // namespace clv::frontend
