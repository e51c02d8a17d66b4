// RUN: %check %s | FileCheck %s
// CHECK: histogram/count_digits: pass

// The order of the increments is free, but their totals are not.
kernel void count_digits(global const uint *in, global uint *counts) {
  atomic_inc(&counts[in[get_global_id(0)] % 10]);
}
