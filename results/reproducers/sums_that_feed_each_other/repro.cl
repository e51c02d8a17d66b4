// intel-2026.22 (AMD EPYC): fail: out[1] is 0x00000000 (0), allowed 0x00000001 (1); it still has its initial value; 6 more wrong
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=8 local=8
// clverdict: arg n values=2
// clverdict: arg out values=0
kernel void k(global uint *out, int n) {
  int me = get_local_id(0), count = get_group_id(0);
  uint sum = 0;
  for (int i = 0; i < n; ++i) {
    count += sum > 0;
    sum += me ? 1 : count;
  }
  out[get_global_id(0)] = count;
}
