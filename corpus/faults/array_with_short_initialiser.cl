// RUN: %check %s | FileCheck %s
// CHECK: array_with_short_initialiser/k: pass

// The elements that the list leaves out are zero.
// clverdict: arg in range=0,31
kernel void k(global const uint *in, global uchar *out) {
  uchar table[32] = {9, 8, 7, 6};
  out[get_global_id(0)] = table[in[get_global_id(0)]];
}
