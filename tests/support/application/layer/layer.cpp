// A layer of the user's own, which says when a kernel is launched.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <cstdio>

namespace {

const cl_icd_dispatch* target = nullptr;
cl_icd_dispatch table;

template <class... Arguments>
cl_int launch(Arguments... arguments) {
  std::puts("the user's layer saw a launch");
  return target->clEnqueueNDRangeKernel(arguments...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clGetLayerInfo(cl_layer_info name, size_t /*size*/, void* value, size_t* /*written*/) {
  if (name != CL_LAYER_API_VERSION || value == nullptr) return CL_INVALID_VALUE;
  *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
  return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint /*entries*/, const cl_icd_dispatch* below, cl_uint* ourEntries,
                              const cl_icd_dispatch** ours) {
  target = below;
  table.clEnqueueNDRangeKernel = launch;
  *ourEntries = sizeof table / sizeof(void*);
  *ours = &table;
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
