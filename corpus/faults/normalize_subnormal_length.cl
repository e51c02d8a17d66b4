// RUN: %check %s | FileCheck %s
// CHECK: normalize_subnormal_length/k: pass

// The first vector points along (3, 1, 1), in steps of the least subnormal. The second is an ordinary one.
// clverdict: launch global=2 local=2
// clverdict: arg in values=#00000003,#00000001,#00000001,3,1,1
kernel void k(global const float3 *in, global float3 *out) {
  size_t at = get_global_id(0);
  out[at] = normalize(in[at]);
}
