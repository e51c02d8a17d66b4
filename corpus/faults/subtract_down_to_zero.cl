// RUN: %check %s | FileCheck %s
// CHECK: subtract_down_to_zero/k: pass

// LLVM makes this its saturating subtraction.
kernel void k(global const uint *in, global uint *out) {
  size_t at = get_global_id(0);
  out[at] = in[at] > 7 ? in[at] - 7 : 0;
}
