// RUN: %check %s | FileCheck %s
// CHECK: struct_argument_indexed/k: pass

// clverdict: launch global=8 local=4
typedef struct {
  int cells[16];
} Row;

kernel void k(global int *out, Row row) { out[get_global_id(0)] = row.cells[get_global_id(0)]; }
