// RUN: %check %s | FileCheck %s
// CHECK: barrier_loop_with_continue/k: pass

// The whole group takes the first `continue`, and the second comes after the round's barriers.
// clverdict: launch global=32 local=16
// clverdict: arg in range=0,255
// clverdict: arg rounds values=6
kernel void k(global const uint *in, global uint *out, uint rounds) {
  local uint cells[16];
  uint me = get_local_id(0), x = in[get_global_id(0)], roll = x;
  for (uint r = 0; r < rounds; ++r) {
    x = 3 * x + r;
    if (r % 3 == 0) continue;
    cells[me] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x += cells[15 - me];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (roll >> r & 1) continue;
    x += in[r];
  }
  out[get_global_id(0)] = x;
}
