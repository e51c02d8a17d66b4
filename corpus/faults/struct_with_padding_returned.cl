// RUN: %check %s | FileCheck %s
// CHECK: struct_with_padding_returned/k: pass

// An optimiser carries the padding and the second member as one integer of seven bytes.
// clverdict: launch global=8 local=8
typedef struct {
  char value;
  uint count;
} Run;

Run cleared(Run run) {
  run.value = 0;
  return run;
}

Run empty(void) {
  barrier(CLK_LOCAL_MEM_FENCE);
  Run run = {0};
  barrier(CLK_LOCAL_MEM_FENCE);
  return run;
}

kernel void k(global Run *out) {
  Run before = empty();
  out[get_local_id(0)] = cleared(before);
}
