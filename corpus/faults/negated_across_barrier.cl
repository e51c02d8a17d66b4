// RUN: %check %s | FileCheck %s
// CHECK: negated_across_barrier/k: pass

// The negated value differs only between rows.
// clverdict: launch global=8,2 local=8,2
kernel void k(global float *out) {
  float below = -(float)(get_global_id(1) + 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(1) * 8 + get_global_id(0)] = below;
}
