// RUN: %check %s | FileCheck %s
// CHECK: private_array_of_vec3/k: pass

// The elements lie 16 bytes apart, also when the compiler moves the array to constant data.
kernel void k(global float *out) {
  float3 table[4] = {(float3)(1, 2, 3), (float3)(4, 5, 6), (float3)(7, 8, 9), (float3)(10, 11, 12)};
  size_t at = get_global_id(0);
  out[at] = table[at % 3].x;
}
