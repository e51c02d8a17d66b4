// RUN: %check %s | FileCheck %s
// CHECK: barrier_after_switch_in_loop/k: pass

// All work-items of a group go through the same states, and meet after each.
// clverdict: launch global=32 local=16
// clverdict: arg in range=0,255
// clverdict: arg rounds values=3
kernel void k(global const uint *in, global uint *out, uint rounds) {
  local uint cells[16];
  uint me = get_local_id(0), x = in[get_global_id(0)];
  for (uint state = get_group_id(0), laps = 0; state != 4;) {
    switch (state) {
      case 0: x += me, state = 1; break;
      case 1: cells[me] = x, state = 2; break;
      case 2: x += cells[15 - me], state = 3; break;
      default: state = ++laps < rounds ? laps % 2 : 4;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = x;
}
