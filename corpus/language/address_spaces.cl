// RUN: %check %s | FileCheck %s
// CHECK: address_spaces/lookup: pass
// CHECK: address_spaces/transpose_tile: pass
// CHECK: address_spaces/private_sort: pass

constant uchar primes[] = {2, 3, 5, 7, 11, 13, 17, 19};

kernel void lookup(constant uint *factors, global uint *out) {
  size_t at = get_global_id(0);
  out[at] = primes[at % sizeof primes] * factors[at % 4];
}

kernel __attribute__((reqd_work_group_size(4, 4, 1))) void transpose_tile(global const int *in, global int *out) {
  local int tile[4][5];
  size_t x = get_local_id(0), y = get_local_id(1);
  size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  tile[y][x] = in[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[at] = tile[x][y];
}

void order(int *low, int *high) {
  int least = min(*low, *high);
  *high = max(*low, *high);
  *low = least;
}

kernel void private_sort(global const int *in, global int *out) {
  size_t start = get_global_id(0) * 5;
  int values[5];
  for (int i = 0; i < 5; ++i) values[i] = in[start + i];
  for (int end = 4; end > 0; --end) {
    for (int *p = values; p < values + end; ++p) order(p, p + 1);
  }
  for (int i = 0; i < 5; ++i) out[start + i] = values[i];
}
