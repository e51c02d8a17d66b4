// RUN: %check %s > %t || true
// RUN: FileCheck %s < %t
// CHECK: empty_assembly/k: {{pass|skip}}

// A driver may refuse inline assembly, but not by crashing.
kernel void k(global int *out) {
  __asm__("");
  out[get_global_id(0)] = 1;
}
