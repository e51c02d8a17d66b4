// RUN: %check %s | FileCheck %s
// CHECK: barrier_loops_on_both_sides/k: pass

// Every work-item of a group takes the same side, so each meets the same barriers.
// clverdict: launch global=64 local=32
// clverdict: arg mode values=0
kernel void k(global const uint *in, global uint *out, int mode) {
  local uint part[32];
  int l = get_local_id(0);
  part[l] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (mode) {
    for (int gap = 2; gap <= 32; gap *= 2) {
      if ((l + 1) % gap == 0) part[l] += part[l - gap / 2];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 31) out[get_group_id(0)] = part[l];
  } else {
    for (int gap = 2; gap <= 32; gap *= 2) {
      if ((l + 1) % gap == 0) part[l] ^= part[l - gap / 2];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 31) out[get_group_id(0)] = part[l];
  }
}
