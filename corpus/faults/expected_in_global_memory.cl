// RUN: %check %s | FileCheck %s
// CHECK: expected_in_global_memory/k: pass

// The expected value of a compare-exchange may lie in any address space.
// clverdict: requires __opencl_c_atomic_order_acq_rel
// clverdict: arg cells range=0,1
// clverdict: arg expected range=0,1
kernel void k(volatile global atomic_int *cells, global int *expected) {
  size_t at = get_global_id(0);
  atomic_compare_exchange_strong_explicit(cells + at, expected + at, 7, memory_order_acq_rel, memory_order_relaxed,
                                          memory_scope_work_group);
}
