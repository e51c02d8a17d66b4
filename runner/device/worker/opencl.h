// The Khronos C++ bindings, for any driver from OpenCL 1.2 on. A failed call throws cl::Error.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 110  // with 120, the bindings in Debian 12 do not compile
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

namespace clv::device {

// For the calls that the bindings do not wrap as we need them.
inline void require(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw cl::Error(status, call);
}

}  // namespace clv::device
