// RUN: %check %s | FileCheck %s
// CHECK: clamp_of_nan/k: pass

// clamp is fmin(fmax(x, lo), hi), and both of those drop a NaN limit.
// clverdict: arg in values=0,0.5,3
// clverdict: arg lo values=nan,0.25
// clverdict: arg hi values=2,2,2,nan,2
kernel void k(global const float *in, global const float *lo, global const float *hi, global float *out) {
  size_t at = get_global_id(0);
  out[at] = clamp(in[at], lo[at], hi[at]);
}
