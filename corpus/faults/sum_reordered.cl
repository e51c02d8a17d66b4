// RUN: %check %s | FileCheck %s
// CHECK: sum_reordered/k: pass

// In order, and in any precision, this sum ends at 1. Only regrouping it gives more.
kernel void k(global float *terms, global float *out) {
  for (int i = 0; i < 1024; ++i) terms[i] = i % 4 == 0 ? 0x1p120f : i % 4 == 1 ? -0x1p120f : i % 4 == 2;
  barrier(CLK_GLOBAL_MEM_FENCE);
  float sum = 0;
  for (int i = 0; i < 1024; ++i) sum += terms[i];
  *out = sum;
}
