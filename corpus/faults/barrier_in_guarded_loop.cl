// RUN: %check %s | FileCheck %s
// CHECK: barrier_in_guarded_loop/k: pass

// Only the first `rows` work-items may enter the inner loops. The buffers have room for the others' stores.
// clverdict: launch global=128 local=64
// clverdict: arg n range=1,15
// clverdict: arg count values=1
// clverdict: arg out count=4096
// clverdict: arg stage count=4096
kernel void k(global const uint *n, global uint *out, local uint *stage, uint count) {
  for (uint b = get_group_id(0); b < count; b += get_num_groups(0)) {
    if (n[b] > 0 && n[b + 1] > 0) {
      uint rows = n[2], cols = n[3];
      for (uint i = get_local_id(0); i < rows; i += get_local_size(0))
        for (uint j = 0; j < cols; ++j) stage[i * cols + j] = i + j;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (uint i = get_local_id(0); i < n[2]; i += get_local_size(0))
        for (uint j = 0; j < n[3]; ++j) stage[i * n[3] + j] += 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      rows = n[2], cols = n[3];
      for (uint i = get_local_id(0); i < rows; i += get_local_size(0))
        for (uint j = 0; j < cols; ++j) out[(b * 16 + i) * 16 + j] = stage[i * cols + j];
    }
  }
}
