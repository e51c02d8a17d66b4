// RUN: %check %s | FileCheck %s
// CHECK: struct_with_array_copied/k: pass

typedef struct {
  int cells[9];
  long tag;
} Row;

kernel void k(global const int *in, global int *out) {
  size_t at = get_global_id(0);
  Row first = {{3, 1, 4, 1, 5, 9, 2, 6, 5}, in[at]};
  Row second;
  second = first;
  for (int i = 0; i < 9; ++i) out[at] += second.cells[i];
}
