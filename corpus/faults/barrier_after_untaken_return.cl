// RUN: %check --timeout 3 %s | FileCheck %s
// CHECK: barrier_after_untaken_return/k: pass

// Only ten work-items of a group enter the guard, and none takes the return, whatever the input.
kernel void k(global const uint *in, global uint *out) {
  local uint slot[64];
  size_t me = get_local_id(0), at = get_global_id(0);
  slot[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < 10) {
    if (at >= get_global_size(0)) return;
    slot[me] = in[at];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[at] = slot[me] + 1;
}
