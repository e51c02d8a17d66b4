// RUN: %check %s | FileCheck %s
// CHECK: write_nan_to_unorm/k: {{pass|warn}}

// A normalised texel is converted with saturation, which should take a NaN to 0.
// clverdict: arg in values=nan,0.5,3
// clverdict: arg out format=rgba,unorm_int8
kernel void k(global const float4 *in, write_only image2d_t out) {
  int at = get_global_id(0);
  write_imagef(out, (int2)(at, 0), in[at]);
}
