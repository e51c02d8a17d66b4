// RUN: %check %s | FileCheck %s
// CHECK: step_of_nan/k: pass

// step is 0 only if x < edge, which a NaN never is.
// clverdict: arg in values=nan,0.5,3
kernel void k(global const float8 *in, global float8 *out) {
  size_t at = get_global_id(0);
  out[at] = step((float8)1, in[at]);
}
