// RUN: %check %s > %t || true
// RUN: FileCheck %s < %t
// CHECK: undefined_extern/k: invalid

// Nothing defines the table, so the build should fail with an error and leave the process alive.
extern constant int table[4];

kernel void k(global int *out) { *out = table[1]; }
