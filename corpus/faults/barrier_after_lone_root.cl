// RUN: %check %s | FileCheck %s
// CHECK: barrier_after_lone_root/k: pass

// One work-item takes a square root. After the barrier, each of the first `m` scales its row's element by it.
// clverdict: launch global=64 local=64
// clverdict: arg q count=119
// clverdict: arg r count=49 values=0
// clverdict: arg a count=119 whole=1,3
// clverdict: arg m values=17
// clverdict: arg n values=7
kernel void k(global float *q, global float *r, global float *a, int m, int n) {
  local float column[17], scale;
  int item = get_local_id(0);
  for (int k = 0; k < n; ++k) {
    if (item == 0) r[k * n + k] = scale = sqrt(1048576.0f);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = item; i < m; i += 64) q[i * n + k] = column[i] = a[i * n + k] / scale;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = k + 1 + item; j < n; j += 64)
      for (int i = 0; i < m; ++i) a[i * n + j] -= column[i];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
