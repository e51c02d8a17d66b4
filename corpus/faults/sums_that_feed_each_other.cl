// RUN: %check %s | FileCheck %s
// CHECK: sums_that_feed_each_other/k: pass

// Both sums start the same in every work-item, and come to differ only through each other.
// clverdict: launch global=16 local=16
// clverdict: arg n values=4
kernel void k(global uint *out, int n) {
  int me = get_local_id(0), count = get_group_id(0);
  uint sum = 0;
  for (int i = 0; i < n; ++i) {
    count += sum > 0;
    sum += me ? 1 : count;
  }
  out[get_global_id(0)] = count;
}
