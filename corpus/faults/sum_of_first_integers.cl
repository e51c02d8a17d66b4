// RUN: %check %s | FileCheck %s
// CHECK: sum_of_first_integers/k: pass

// LLVM replaces the loop with a formula in 33-bit integers.
// clverdict: arg n range=0,100
kernel void k(global const uint *n, global uint *out) {
  size_t at = get_global_id(0);
  uint sum = 0;
  for (uint i = 0; i < n[at]; ++i) sum += i;
  out[at] = sum;
}
