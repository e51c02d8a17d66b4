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
cl_platform_id platformOf(const cl::Device& device);
// A function of OpenCL 2.1, or before that version its twin in an extension. Null if the device has neither.
template <class Function>
Function* functionOrExtension(const cl::Device& device, Function* function, const char* twin) {
  if (versionOf(device) >= 210) return function;
  return reinterpret_cast<Function*>(clGetExtensionFunctionAddressForPlatform(platformOf(device), twin));
}
cl_mem_object_type objectTypeOf(ImageKind kind);

}  // namespace clv::device
