// RUN: %check %s | FileCheck %s
// CHECK: sampler_passed_on/k: pass

float4 texel(read_only image2d_t image, sampler_t sampler, int x) {
  return read_imagef(image, sampler, (int2)(x, 0));
}

kernel void k(read_only image2d_t image, sampler_t sampler, global float4 *out) {
  out[get_global_id(0)] = texel(image, sampler, get_global_id(0));
}
