// nvidia-580.178 (NVIDIA H200): fail: out[0].s3 is 0x00000000 (0), allowed 0x00000001 (1); it still has its initial value
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=1 local=1
// clverdict: arg out values=0
kernel void k(global int4 *out) {
  int4 v = (int4)(get_global_id(0) + 1) % 2;
  v.zyx = (int3)(0);
  out[0] = v;
}
