// RUN: %check %s | FileCheck %s
// CHECK: tan_beside_large_lane/k: pass

// A lane's result does not depend on its neighbour, which here needs a long argument reduction.
// clverdict: arg in values=1e-38,3e38
kernel void k(global const float2 *in, global float2 *out) {
  size_t at = get_global_id(0);
  out[at] = tan(in[at]);
}
