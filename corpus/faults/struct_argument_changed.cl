// RUN: %check %s | FileCheck %s
// CHECK: struct_argument_changed/k: pass

// Each work-item has its own copy of an argument, so each stores 8 and 7.
// clverdict: launch global=4 local=4
// clverdict: arg start values=7
typedef struct { int count, other; } Tally;
kernel void k(global Tally *out, Tally start) {
  start.count += 1;
  out[get_global_id(0)] = start;
}
