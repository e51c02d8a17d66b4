// RUN: %check %s | FileCheck %s
// CHECK: uniform_loop_in_ragged_loop/k: pass

// There is no barrier. Only the outer loop's trip count differs between work-items.
// clverdict: launch global=4 local=4
// clverdict: arg total values=0
// clverdict: arg n values=3
kernel void k(global uint *total, global uint *out, int n) {
  uint me = get_local_id(0), rounds = 0;
  for (uint i = 0; i <= me; ++i) {
    rounds = rounds * 3 + 1;
    for (int j = 0; j < n; ++j) atomic_inc(total);
  }
  out[me] = rounds;
}
