// RUN: %check %s | FileCheck %s
// CHECK: two_dot_products/k: pass

// Two loops of one uniform length in a row, each from its own start. There is no barrier.
// clverdict: launch global=8 local=4
// clverdict: arg a count=36 range=-9,9
// clverdict: arg n values=6
long sum_of(global const long *line, int n) {
  long sum = 0;
#pragma unroll 4
  for (int k = 0; k < n; ++k) sum += line[k];
  return sum;
}

kernel void k(global long *first, global long *second, global const long *a, int n) {
  int i = get_global_id(0);
  int line = min(i, n - 1);
  long along_row = sum_of(a + line * n, n);
  long along_column = sum_of(a + line, n);
  first[i] = along_row;
  second[i] = along_column;
}
