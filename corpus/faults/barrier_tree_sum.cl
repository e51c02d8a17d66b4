// RUN: %check %s | FileCheck %s
// CHECK: barrier_tree_sum/k: pass

// Sums each group by pairing neighbours at a doubling distance.
// Keep the repeated id and size calls: with both held in variables the fault goes away.
kernel void k(global const uint *in, global uint *out) {
  local uint part[64];
  part[get_local_id(0)] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint gap = 1; gap < get_local_size(0); gap <<= 1) {
    if (get_local_id(0) % (gap * 2) == 0 && get_local_id(0) + gap < get_local_size(0))
      part[get_local_id(0)] += part[get_local_id(0) + gap];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = part[0];
}
