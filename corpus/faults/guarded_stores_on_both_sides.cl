// RUN: %check %s | FileCheck %s
// CHECK: guarded_stores_on_both_sides/k: pass

// Each side of a uniform `if` has a barrier and then a guarded store. Only the work-items of the guard may store.
// clverdict: launch global=16 local=8
// clverdict: arg out count=16
// clverdict: arg n values=3
kernel void k(global int *out, int n) {
  local int tile[8];
  int i = get_local_id(0);
  global int *own = out + get_global_id(0);
  if (get_group_id(0) == 0) {
    tile[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) *own = tile[7 - i];
  } else {
    tile[7 - i] = 2 * i;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= n) *own = tile[i] + 1;
  }
}
