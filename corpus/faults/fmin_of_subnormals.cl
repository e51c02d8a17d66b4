// RUN: %check %s | FileCheck %s
// CHECK: fmin_of_subnormals/k: pass

// The option lets either operand count as zero. It does not let the greater one be the result.
// clverdict: options -cl-denorms-are-zero
// clverdict: launch global=64 local=32
// clverdict: arg x values=1e-39,-1e-39,2
// clverdict: arg y values=-1e-39,1e-39,3
kernel void k(global const float *x, global const float *y, global float *out) {
  size_t i = get_global_id(0);
  out[i] = fmin(x[i], y[i]);
}
