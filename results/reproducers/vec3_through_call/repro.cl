// intel-2026.22 (AMD EPYC): fail: out[3] is 0x0000000000000000 (0), allowed 0x0000000000000003 (3); it still has its initial value; 4 more wrong
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=8 local=8
// clverdict: arg out values=0
__attribute__((noinline)) ulong3 spread(ulong x) {
  return (ulong3)(x);
}
kernel void k(global ulong *out) {
  out[get_global_id(0)] = spread(get_global_id(0)).z;
}
