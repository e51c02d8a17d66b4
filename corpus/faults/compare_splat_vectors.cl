// RUN: %check %s | FileCheck %s
// CHECK: compare_splat_vectors/k: pass

// Every lane of a vector comparison is -1 where it holds, also when both sides repeat one scalar.
// clverdict: launch global=8 local=4
// clverdict: arg n values=5
kernel void k(global int4 *out, uint n) {
  uint at = get_global_id(0);
  out[at] = (uint4)at < (uint4)n;
}
