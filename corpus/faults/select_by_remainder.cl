// RUN: %check %s | FileCheck %s
// CHECK: select_by_remainder/k: pass

// An optimiser turns these choices into a switch on a two-bit integer.
kernel void k(global float *out) {
  for (int i = 0; i < 1024; ++i) out[i] = i % 4 == 0 ? 5.0f : i % 4 == 1 ? 7.0f : i % 4 == 2;
}
