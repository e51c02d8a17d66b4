// OpenCL C to SPIR-V and back, through our Clang and Khronos's translator.
//
// A driver gets only a module that it must accept: spirv-val finds it valid, it leaves nothing to a linker,
// and its version, extensions and capabilities are the device's.
#pragma once

#include "runner/planner/protocol.h"

namespace clv::planner {

Translation translateToSpirv(const SpirvRequest& request);
Translation translateToBitcode(const BitcodeRequest& request);

}  // namespace clv::planner
