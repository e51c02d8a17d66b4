// RUN: %check %s | FileCheck %s
// CHECK: constant_array_of_vec3/k: pass

// The elements lie 16 bytes apart, in the initialiser as in the access.
constant int3 table[4] = {(int3)(10, 11, 12), (int3)(20, 21, 22), (int3)(30, 31, 32), (int3)(40, 41, 42)};

kernel void k(global int *out) {
  size_t at = get_global_id(0);
  out[at] = table[at % 3].x;
}
