// RUN: %check %s | FileCheck %s
// CHECK: mad_sat_long_sum_overflows/k: pass

// The product fits a long; only the addition passes the limit.
kernel void k(global const uchar *in, global long *out) {
  size_t at = get_global_id(0);
  out[at] = mad_sat((long)in[at], 3L, LONG_MAX - in[at]);
}
