// RUN: %check %s | FileCheck %s
// CHECK: mad_sat_long_negative/k: pass

// A small negative product is far from saturation.
kernel void k(global const long *in, global long *out) {
  size_t at = get_global_id(0);
  out[at] = mad_sat(in[at], -3L, 5L);
}
