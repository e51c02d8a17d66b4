// RUN: %check --timeout 3 %s | FileCheck %s
// CHECK: guarded_barriers_unrolled/k: pass

// A tree sum, unrolled for groups of up to 8. Every test of the size holds.
// clverdict: launch global=16 local=8
// clverdict: arg in range=0,255
kernel void k(global const uint *in, global uint *out) {
  local uint cells[8];
  uint me = get_local_id(0), size = get_local_size(0), x = in[get_global_id(0)];
  cells[me] = x;
#pragma unroll
  for (uint gap = 4; gap > 0; gap /= 2) {
    if (gap < size) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (me < gap && me + gap < size) cells[me] = x += cells[me + gap];
    }
  }
  if (me == 0) out[get_group_id(0)] = x;
}
