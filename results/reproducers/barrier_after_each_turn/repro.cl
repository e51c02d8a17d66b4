// nvidia-580.178 (NVIDIA H200): timeout: no end after 3 s of CPU time while running a launch
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=2 local=2
// clverdict: arg in values=0
// clverdict: arg out values=1
ulong k_combine(ulong a) {
  return a ^ 1;
}
ulong k_scan(local ulong *cells, uint me, uint size) {
  ulong before = 0;
  for (uint turn = 0; turn < size; ++turn) {
    if (me == turn) {
      if (turn)
        before = *cells;
      *cells = k_combine(before);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return 0;
}
kernel void k(global ulong *out, global ulong *in) {
  uint me = get_local_id(0), size = get_local_size(0) * get_local_size(1) * get_local_size(2);
  uint base = 0;
  uint first = (get_group_id(0) * 7 + base) * 2;
  local ulong cells[14];
  ulong terms[2];
  for (uint k = 0; k < 2; ++k) {
    uint i = first + me * 2 + k;
    terms[k] = in[i];
  }
  ulong before = k_scan(cells + 2 * base, me, size);
  for (uint k = 0; k < 2; ++k) {
    uint i = first + me * 2 + k;
    out[i] = 0;
  }
}
