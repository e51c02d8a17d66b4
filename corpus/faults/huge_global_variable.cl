// RUN: %check %s > %t || true
// RUN: FileCheck %s < %t
// CHECK: huge_global_variable/k: skip

// No device has room for a terabyte. The build should fail with an error and leave the process alive.
// clverdict: requires CL2.0
global uchar heap[1UL << 40];

kernel void k(global uchar *out, uint at) {
  heap[at] = 1;
  *out = heap[at / 2];
}
