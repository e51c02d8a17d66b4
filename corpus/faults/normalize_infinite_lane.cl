// RUN: %check %s | FileCheck %s
// CHECK: normalize_infinite_lane/k: pass

// An infinite lane counts as 1 and the finite ones as 0.
kernel void k(global const float *in, global float2 *out) {
  size_t at = get_global_id(0);
  out[at] = normalize((float2)(copysign(INFINITY, in[at]), 3.0f));
}
