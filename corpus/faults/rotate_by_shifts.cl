// RUN: %check %s | FileCheck %s
// CHECK: rotate_by_shifts/k: pass

// A rotation written with two shifts, which LLVM turns into a funnel-shift intrinsic.
kernel void k(global const uint *in, global uint *out) {
  size_t at = get_global_id(0);
  out[at] = in[at] << 9 | in[at] >> 23;
}
