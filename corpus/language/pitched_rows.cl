// RUN: %check %s | FileCheck %s
// CHECK: pitched_rows/blur: pass

// Defined only when the pitch is at least the width of the range.
kernel void blur(global const float *in, global float *out, int pitch) {
  int x = get_global_id(0), y = get_global_id(1);
  global const float *row = in + y * pitch;
  out[y * pitch + x] = 0.25f * row[x] + 0.5f * row[x + 1] + 0.25f * row[x + 2];
}
