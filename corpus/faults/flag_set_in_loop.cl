// RUN: %check %s | FileCheck %s
// CHECK: flag_set_in_loop/k: pass

// The loop runs at least once, so the flag has a value after it, and each work-item has its own.
// clverdict: launch global=8,8 local=4,4
// clverdict: arg rounds values=1
kernel void k(global uint *out, int rounds) {
  bool inside;
  for (int i = 0; i < rounds; i++) {
    inside = false;
    if (get_local_id(0) >= 2 && get_local_id(1) >= 2) inside = true;
  }
  if (inside) out[get_global_id(1) * 8 + get_global_id(0)] = 1;
}
