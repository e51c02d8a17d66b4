// RUN: %check %s | FileCheck %s
// CHECK: guard_after_difference/by_difference: pass
// CHECK: guard_after_difference/plain: pass

// The way that the first kernel spells its guard must not change which work-items of the second one run.
// clverdict: launch global=4,2,2 local=2,2,2
// clverdict: arg out count=12 values=0
// clverdict: arg width values=3
// clverdict: arg height values=2
kernel void by_difference(global int *out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), remaining = width - x;
  if (remaining <= 0 || y >= height || z >= height) return;
  out[(z * height + y) * width + x] = remaining;
}

kernel void plain(global int *out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x < width) out[(z * height + y) * width + x] = 1;
}
