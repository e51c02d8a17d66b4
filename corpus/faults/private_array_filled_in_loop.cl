// RUN: %check %s | FileCheck %s
// CHECK: private_array_filled_in_loop/k: pass

// Nothing is shared, so no work-item may see another's id.
// clverdict: launch global=16 local=4
// clverdict: arg split values=3
kernel void k(global const int *split, global int *out) {
  int kept[16];
  for (int i = 0; i < 16; ++i) {
    int row[16];
    for (int j = 0; j < *split; ++j) row[j] = *split + 1;
    for (int j = *split; j < 16; ++j) row[j] = get_global_id(0);
    kept[i] = row[i];
  }
  out[get_global_id(0)] = kept[get_global_id(0)];
}
