// RUN: %check %s | FileCheck %s
// CHECK: tanpi_of_integer/k: pass

// At an integer, tanpi is a zero: with the argument's sign if that is even, and the opposite if it is odd.
kernel void k(global const char *in, global float *out) {
  size_t at = get_global_id(0);
  out[at] = tanpi((float)in[at]);
}
