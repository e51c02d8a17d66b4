// RUN: %check %s | FileCheck %s
// CHECK: load_after_return/k: pass

// The first group returns before it could read at an index that wraps.
// clverdict: launch global=96 local=32
// clverdict: arg counts values=0,2,3
// clverdict: arg back values=1
kernel void k(global const int *counts, global float *out, uint back) {
  uint group = get_group_id(0);
  if (counts[group] == 0) return;
  int rounds = counts[group - back];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 1;
  for (int i = 0; i < rounds; ++i) sum *= 3;
  out[get_global_id(0)] = sum;
}
