// The devices that the loader shows, and what their queries say of them.
#pragma once

#include <vector>

#include "reference/numeric/image_description.h"
#include "runner/device/protocol.h"
#include "runner/device/worker/opencl.h"

namespace clv::device {

std::vector<cl::Device> allDevices();
DeviceDescription describe(const cl::Device& device);
// One for each device in the process, since making one takes NVIDIA's driver two seconds.
const cl::Context& contextOf(const cl::Device& device);
// 120 for "OpenCL 1.2 ...".
int versionOf(const cl::Device& device);
cl_mem_object_type objectTypeOf(ImageKind kind);

}  // namespace clv::device
