// RUN: %check %s | FileCheck %s
// CHECK: unused_vector_argument/k: pass

// clverdict: launch global=4 local=4
// clverdict: arg n values=4
// clverdict: arg start values=0
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void k(int n, read_only image2d_t image, global uchar *out, int start, float4 unused) {
  if (get_global_id(0) >= n) return;
  float4 texel = read_imagef(image, nearest, (int2)(get_global_id(0), 0));
  vstore4(convert_uchar4_sat(texel), get_global_id(0), out + start);
}
