// intel-2026.22 (AMD EPYC): fail: v3_out[0] is 0xcc434f24 (-51199120), allowed 0x80000000 (-0)
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=1 local=1
// clverdict: arg v3_out values=0
kernel void k(global float *v3_out) {
  float v3 = get_global_id(1);
  v3 = v3 * -1.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  v3_out[0] = v3;
}
