// RUN: %check %s | FileCheck %s
// CHECK: remainder_in_one_lane/k: pass

// Only the last lane of the remainder is kept.
// clverdict: launch global=8 local=8
// clverdict: arg fill values=75
kernel void k(global int4 *out, int fill) {
  int i = get_global_id(0);
  int4 v = (int4)(i + 1) % 11;
  v.zyx = (int3)(fill);
  out[i] = v;
}
