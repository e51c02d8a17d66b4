// intel-2026.22 (AMD EPYC): fail: out[0].s0 is 0x00000001 (1), allowed 0x00000000 (0); it still has its initial value; 1 more wrong
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=1 local=1
// clverdict: arg out values=1
kernel void k(global uint2 *out) {
  out[0] = shuffle((uint2)0, (uint2)(3));
}
