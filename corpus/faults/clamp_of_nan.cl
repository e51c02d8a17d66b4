// RUN: %check %s | FileCheck %s
// CHECK: clamp_of_nan/k: pass

// clamp is fmin(fmax(x, lo), hi), and fmax drops a NaN.
// clverdict: arg in values=nan,0.5,3
kernel void k(global const float *in, global float *out) {
  size_t at = get_global_id(0);
  out[at] = clamp(in[at], 0.25f, 2.0f);
}
