// OpenCL C source to LLVM bitcode that Khronos's translator can turn into SPIR-V.
#pragma once

#include <string>

#include "reference/frontend/compile.h"

namespace clv::frontend {

struct Bitcode {
  std::string bytes;
  bool forbidsContraction = false;  // somewhere in the source. The code itself cannot say so
  bool hasEarlyAtomics = false;     // those of OpenCL C 1.x
  size_t imagesAndSamplers = 0;     // among the parameters of all kernels
};

// For a request that compile() finds valid in this version. Throws std::runtime_error for any other.
Bitcode compileToBitcode(const CompileRequest& request, int languageVersion);

}  // namespace clv::frontend
