// Khronos's programs that make SPIR-V of LLVM's bitcode, and check it.
#pragma once

#include <string>
#include <vector>

namespace clv::planner {

struct SpirvTools {
  std::string translator, validator;  // the paths of llvm-spirv and spirv-val

  // The files and folders that a worker must read to run them.
  std::vector<std::string> needs() const;
};

// Throws std::runtime_error, which says how to get the one that is missing.
SpirvTools findSpirvTools();

}  // namespace clv::planner
