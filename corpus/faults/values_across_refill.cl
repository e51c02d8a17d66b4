// RUN: %check %s | FileCheck %s
// CHECK: values_across_refill/k: pass

// x and y stay alive across barriers that only some rounds of the loop reach.
// clverdict: launch global=16,16 local=8,8
// clverdict: arg n values=1
// clverdict: arg in range=1,2
kernel void k(global const float *in, global float4 *out, int n, float dx, float dy) {
  local float first[256], second[256];
  int lx = get_local_id(0), ly = get_local_id(1);
  float x = 32 * (int)get_group_id(0) + 2 * lx + dx, y = 32 * (int)get_group_id(1) + 2 * ly + dy;
  float s0 = 0, s1 = 0, s2 = 0, s3 = 0;
  int loaded = 0;
  for (int i = 0; i < n; i++) {
    if (i >= loaded) {
      barrier(CLK_LOCAL_MEM_FENCE);
      int l = ly * 16 + lx;
      if (loaded + l < n) {
        first[l] = in[loaded + l];
        second[l] = in[loaded + l + 1];
      }
      loaded += 256;
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    float a = first[256 - loaded + i], b = second[256 - loaded + i];
    s0 += a + x * a - y * b;
    s1 += a + x * a - (y + 1) * b;
    s2 += a + (x + 1) * a - y * b;
    s3 += a + (x + 1) * a - (y + 1) * b;
  }
  out[get_global_id(1) * 16 + get_global_id(0)] = (float4)(s0, s1, s2, s3);
}
