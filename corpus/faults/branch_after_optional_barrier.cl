// RUN: %check %s | FileCheck %s
// CHECK: branch_after_optional_barrier/k: pass

// Only the second group waits, and its work-items then take different sides.
// clverdict: launch global=32 local=16
// clverdict: arg in range=0,255
uint maybe(local uint *cells, uint x, uint how) {
  uint me = get_local_id(0);
  if (how == 0) return x;
  cells[me] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me % 2) return cells[me - 1];
  return x + cells[15 - me];
}

kernel void k(global const uint *in, global uint *out) {
  local uint cells[16];
  uint x = maybe(cells, in[get_global_id(0)], get_group_id(0));
  if (get_group_id(0) == 1) barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = x;
}
