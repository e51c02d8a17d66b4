// RUN: %check %s | FileCheck %s
// CHECK: ragged_loop_in_barrier_loop/k: pass

// Three work-items scan a strip each, and the others skip that loop. All run the same rounds of the outer one.
// clverdict: launch global=8 local=8
// clverdict: arg sums count=19 range=0,255
// clverdict: arg n values=19
uint scan(local uint *cells, uint x, uint me, uint size) {
  cells[me] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = me * 3 + 1; i < min((me + 1) * 3, size); ++i) cells[i] += cells[i - 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me >= 3 && me % 3 != 2) cells[me] += cells[me - me % 3 - 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint before = 0;
  if (me > 0) before = cells[me - 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  return before;
}

kernel void k(global uint *sums, uint n) {
  local uint cells[8];
  uint me = get_local_id(0), size = get_local_size(0);
  for (uint at = me; at - me < n; at += size) {
    uint before = scan(cells, at < n ? sums[at] : 0, me, size);
    if (at < n) sums[at] = before;
  }
}
