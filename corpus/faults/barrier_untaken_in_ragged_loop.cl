// RUN: %check %s | FileCheck %s
// CHECK: barrier_untaken_in_ragged_loop/k: pass

// Trip counts differ between work-items; the barrier inside the loop is never reached.
kernel void k(global const uint *in, global uint *out) {
  size_t me = get_local_id(0), at = get_global_id(0);
  uint total = in[at];
  for (uint step = 0; step <= me % 5; ++step) {
    total += step;
    if (me >= get_local_size(0)) barrier(CLK_GLOBAL_MEM_FENCE);
  }
  out[at] = total;
}
