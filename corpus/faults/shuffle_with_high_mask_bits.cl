// RUN: %check %s | FileCheck %s
// CHECK: shuffle_with_high_mask_bits/k: pass

// Only the lowest bit of each mask lane counts, so this swaps the lanes.
// clverdict: launch global=4 local=4
kernel void k(global const uint2 *in, global uint2 *out) {
  size_t i = get_global_id(0);
  out[i] = shuffle(in[i], (uint2)(3, 2));
}
