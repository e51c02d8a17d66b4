// RUN: %check %s | FileCheck %s
// CHECK: stores_swapped_after_barrier/k: pass

// The first work-item stores twice to one place, and the later store must stand.
// clverdict: launch global=1 local=1
// clverdict: arg data values=1
kernel void k(global float *data) {
  int id = get_global_id(0);
  global float *mine = &data[1 - (id == 0)];
  float before = *mine;
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[0] = 0.0f;
  *mine = before + 1.0f;
}
