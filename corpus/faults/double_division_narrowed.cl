// RUN: %check %s | FileCheck %s
// CHECK: double_division_narrowed/k: pass

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// A double division is correctly rounded. A float division may replace it only if that is too.
kernel void k(global const float *a, global const float *b, global float *out) {
  size_t at = get_global_id(0);
  out[at] = (float)((double)a[at] / (double)b[at]);
}
