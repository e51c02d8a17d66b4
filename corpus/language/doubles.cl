// RUN: %check %s | FileCheck %s
// CHECK: doubles/horner: pass

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void horner(global const double *in, global double *out) {
  size_t at = get_global_id(0);
  double value = 0;
  for (int power = 5; power > 0; --power) value = value * fabs(in[at]) + 1.0 / power;
  out[at] = value;
}
