// RUN: %check %s | FileCheck %s
// CHECK: device_macros/versions: pass

// The reference must take the same branches as the driver's preprocessor.
kernel void versions(global int *out) {
  int value = __OPENCL_VERSION__ + __OPENCL_C_VERSION__;
#ifdef cl_khr_fp16
  value += 1000;
#endif
#if defined(cl_khr_fp64) && __ENDIAN_LITTLE__
  value += 2000;
#endif
  out[get_global_id(0)] = value;
}
