// RUN: %check %s | FileCheck %s
// CHECK: tanh_of_infinity/k: pass

// tanh of an infinity is exactly 1 or -1.
// clverdict: arg in values=inf,-inf,0.5
kernel void k(global const float *in, global float *out) {
  size_t at = get_global_id(0);
  out[at] = tanh(in[at]);
}
