// RUN: %check %s | FileCheck %s
// CHECK: load_repeated_after_loop/k: pass

// There is no barrier. `old` must keep the value from before the store.
// clverdict: launch global=8 local=8
// clverdict: arg data values=5
kernel void k(global int *data, global float *rows, global float *out) {
  uint at = get_global_id(0);
  float old = data[at];
  data[at] = 0;
  for (int j = 0; j < 4; ++j) rows[at * 4 + j] = 0.0f;
  out[at] = old;
}
