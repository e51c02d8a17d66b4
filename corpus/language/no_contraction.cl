// RUN: %check %s | FileCheck %s
// CHECK: no_contraction/residue: pass

// A fused multiply-add would leave the product's rounding error, where the pragma demands zero.
#pragma OPENCL FP_CONTRACT OFF

kernel void residue(global const float *a, global const float *b, global float *out) {
  size_t at = get_global_id(0);
  volatile float product = a[at] * b[at];
  out[at] = a[at] * b[at] - product;
}
