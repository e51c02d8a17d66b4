// OpenCL C to SPIR-V and back, through our Clang and Khronos's translator.
//
// A driver gets only a module that it must accept: spirv-val finds it valid, it leaves nothing to a linker,
// and its version, extensions and capabilities are the device's. The SPIR-V environment has the error bounds
// of OpenCL C. Where its rules differ, the module says what the source meant: FP_CONTRACT OFF becomes
// ContractionOff, and the atomics of OpenCL C 1.x get the scope of the device.
#pragma once

#include "runner/planner/protocol.h"

namespace clv::planner {

Translation translateToSpirv(const SpirvRequest& request);
Translation translateToBitcode(const BitcodeRequest& request);

}  // namespace clv::planner
