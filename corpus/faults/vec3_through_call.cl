// RUN: %check %s | FileCheck %s
// CHECK: vec3_through_call/k: pass

// A function that is not inlined returns a 3-vector of 64-bit lanes.
// clverdict: launch global=16 local=16
__attribute__((noinline)) ulong3 spread(ulong x) { return (ulong3)(x, x + 100, x + 200); }
kernel void k(global ulong *out) {
  size_t i = get_global_id(0);
  out[i] = spread(i).z;
}
