// RUN: %check %s | FileCheck %s
// CHECK: local_argument/prefix_sum: pass

kernel void prefix_sum(global const uint *in, global uint *out, local uint *sums) {
  size_t me = get_local_id(0);
  sums[me] = in[get_global_id(0)];
  for (size_t gap = 1; gap < get_local_size(0); gap *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint earlier = me >= gap ? sums[me - gap] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] += earlier;
  }
  out[get_global_id(0)] = sums[me];
}
