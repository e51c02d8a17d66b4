// RUN: %check %s | FileCheck %s
// CHECK: compare_low_bits/k: pass

// An optimiser may narrow this test to nine bits, and must then drop the others.
// clverdict: launch global=1024 local=64
kernel void k(global int *out) {
  size_t at = get_global_id(0);
  int column = at % 512;
  if (column > 0 && column < 511) {
    out[at] = column;
    return;
  }
  out[at + 1024] = -1;
}
