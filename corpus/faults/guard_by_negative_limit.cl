// RUN: %check %s | FileCheck %s
// CHECK: guard_by_negative_limit/k: pass

// The limit becomes a huge size_t, so every work-item of the second launch returns.
// clverdict: launch global=16 local=16
// clverdict: arg limit values=3
// clverdict: launch global=16 local=16
// clverdict: arg limit values=-1
kernel void k(global int *out, int limit) {
  if (get_local_id(0) < limit) return;
  out[get_global_id(0)] = 1;
}
