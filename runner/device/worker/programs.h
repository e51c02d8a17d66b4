// Builds a program from any of the forms in which a driver takes one.
#pragma once

#include "runner/device/protocol.h"
#include "runner/device/worker/opencl.h"

namespace clv::device {

// Gives the reply its binary, and its log even if it throws.
cl::Program buildProgram(const cl::Context& context, const cl::Device& device, const BuildRequest& request,
                         Reply& reply);

}  // namespace clv::device
