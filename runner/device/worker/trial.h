// Runs one trial through the OpenCL API.
#pragma once

#include <vector>

#include "runner/device/worker/opencl.h"
#include "runner/launch/trial.h"

namespace clv::device {

// The contents of each memory object after the last launch.
std::vector<launch::Bytes> runTrial(const cl::Context& context, const cl::CommandQueue& queue,
                                    const cl::Program& program, launch::Trial& trial);

}  // namespace clv::device
