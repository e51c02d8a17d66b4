// RUN: %check %s | FileCheck %s
// CHECK: vector_comparison_masked/k: pass

// An optimiser turns the mask into a widening of the comparison's bits.
// clverdict: launch global=8 local=4
// clverdict: arg in range=0,1
kernel void k(global int4 *out, global const int4 *in) {
  size_t at = get_global_id(0);
  out[at] = (in[at] == 1) & 1;
}
