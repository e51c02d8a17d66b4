// The way in for a loader that obeys OPENCL_LAYERS.
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstring>

#include "runner/tools/record/layer/dispatch.h"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* written) {
  constexpr cl_layer_api_version kVersion = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (value != nullptr && size < sizeof kVersion)) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &kVersion, sizeof kVersion);
  if (written != nullptr) *written = sizeof kVersion;
  return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* ourEntries,
                              const cl_icd_dispatch** ours) {
  if (target == nullptr || ourEntries == nullptr || ours == nullptr) return CL_INVALID_VALUE;
  *ourEntries = std::min<cl_uint>(entries, sizeof *target / sizeof(void*));
  *ours = &clv::record::becomeLayer(*target, *ourEntries);
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
