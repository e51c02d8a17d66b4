// RUN: %check %s | FileCheck %s
// CHECK: store_and_return_between_barriers/k: pass

// The first group stores to its own four elements and returns as one. The second stores nothing.
// clverdict: launch global=8 local=4
// clverdict: arg out values=0
// clverdict: arg n values=1
kernel void k(global uint *out, uint n) {
  int at = get_global_id(0), group = get_group_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (group == 0) {
    out[at] = n;
    return;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
