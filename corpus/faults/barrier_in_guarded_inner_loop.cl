// RUN: %check %s | FileCheck %s
// CHECK: barrier_in_guarded_inner_loop/k: pass

// The first round passes by the inner loop, and the second runs it. Both conditions hold for the whole group.
// clverdict: launch global=1 local=1
// clverdict: arg size values=1
kernel void k(local uint *scratch, global uint *out, uint size) {
  for (int block = size; block > -1; --block) {
    if (block < size) {
      for (uint j = block; j < 1; ++j) {
        barrier(CLK_LOCAL_MEM_FENCE);
        scratch[get_local_id(0)] = 0;
      }
    }
    if (block < 1) out[get_global_id(0)] = 7;
  }
}
