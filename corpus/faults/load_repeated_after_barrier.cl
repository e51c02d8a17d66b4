// RUN: %check %s | FileCheck %s
// CHECK: load_repeated_after_barrier/k: pass

// `old` must keep the value from before the store.
// clverdict: launch global=4 local=4
// clverdict: arg data values=5
kernel void k(global int *data) {
  int old = data[get_global_id(0)];
  data[get_global_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = old + 1;
}
