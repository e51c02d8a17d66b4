// RUN: %check %s | FileCheck %s
// CHECK: sum_reordered/k: pass

// In order, and in any precision, this sum ends at 1. Only regrouping it gives more.
// clverdict: arg terms values=0x1p120,-0x1p120,1,0
kernel void k(global const float *terms, global float *out) {
  float sum = 0;
  for (int i = 0; i < 1024; ++i) sum += terms[i];
  *out = sum;
}
