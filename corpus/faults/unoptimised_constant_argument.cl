// RUN: %check %s | FileCheck %s
// CHECK: unoptimised_constant_argument/k: pass

// The fault needs the option and the constant argument. What else it needs is not known, so all is kept.
// clverdict: options -cl-opt-disable
// clverdict: launch global=3 local=3
// clverdict: arg in values=0
// clverdict: arg m values=0
// clverdict: arg n values=0
// clverdict: arg p values=0
typedef union {
  int a;
  char b[4];
} U0;
constant U0 table[2] = {{0x7f000000}, {0x7a8b071f}};
kernel void k(constant uchar *in, int n, uint m, int p, global uint *v1_out, global uchar *v2_out) {
  int group = get_group_id(0);
  int size = get_local_size(0);
  int gid = get_global_id(0);
  int lid = get_local_id(0);
  uint v1 = m;
  uchar v2 = as_uchar(abs_diff((uchar)v1, (uchar)table[n % 2].b[1]));
  v1 += mad24((uint)table[1].a >> 20, m >> 16, (uint)size >> 2) %
        ((upsample((ushort)n, (ushort)m) & 63u) + 1u);
  v1_out[gid] = v1;
}
