// RUN: %check %s | FileCheck %s
// CHECK: zero_plus_negative_zero/k: pass

// The sum of +0 and -0 is +0, so the addition cannot be left out.
// clverdict: arg in values=-0.0,1
kernel void k(global const float *in, global float *out) {
  size_t at = get_global_id(0);
  out[at] = 0.0f + in[at];
}
