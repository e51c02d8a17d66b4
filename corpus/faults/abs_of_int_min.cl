// RUN: %check %s | FileCheck %s
// CHECK: abs_of_int_min/k: pass

// abs returns a uint, so the first result is 2^31 and not its negative.
// clverdict: launch global=4 local=4
// clverdict: arg in values=-2147483648,-5,0,2147483647
kernel void k(global const int *in, global float *out) {
  size_t at = get_global_id(0);
  out[at] = (float)abs(in[at]);
}
