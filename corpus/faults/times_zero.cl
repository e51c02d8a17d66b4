// RUN: %check %s | FileCheck %s
// CHECK: times_zero/k: pass

// With no option that relaxes it, a product with zero keeps the other factor's sign, and a NaN.
// clverdict: arg in values=-2,nan,inf,3
kernel void k(global const float *in, global float *out) {
  size_t at = get_global_id(0);
  out[at] = in[at] * 0.0f;
}
