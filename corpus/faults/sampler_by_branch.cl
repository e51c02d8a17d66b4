// RUN: %check %s | FileCheck %s
// CHECK: sampler_by_branch/k: pass

// Each call names its sampler outright. Merging the two calls is the optimiser's doing.
// clverdict: arg x values=-3,2
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void k(read_only image2d_t image, global const int *x, global float4 *out) {
  size_t at = get_global_id(0);
  if (x[at] < 0) {
    out[at] = read_imagef(image, edge, (int2)(x[at], 1));
  } else {
    out[at] = read_imagef(image, border, (int2)(x[at], 1));
  }
}
