// RUN: %check %s | FileCheck %s
// CHECK: guarded_store_before_return/k: pass

// Each group returns as one. In the third, only every other work-item stores before that.
// clverdict: launch global=64 local=16
// clverdict: arg in values=1,2
kernel void k(global const uint *in, global uint *out) {
  local uint cells[16];
  uint me = get_local_id(0), group = get_group_id(0), at = get_global_id(0), x = in[at];
  out[at] = cells[me] = x;
  if (group == 1) {
    out[at] = x + 7;
    return;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = x + cells[15 - me];
  if (group == 2) {
    if (x % 2) out[at] = sum;
    return;
  }
  out[at] = sum;
}
