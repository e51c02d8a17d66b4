// pocl-7.1 (cpu-haswell-AMD EPYC): fail: total[0] is 0x0000000c (12), allowed 0x00000009 (9)
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=2 local=2
// clverdict: arg n values=3
// clverdict: arg total values=0
kernel void k(global uint *total, int n) {
  for (uint i = 0; i <= get_local_id(0); ++i)
    for (int j = 0; j < n; ++j)
      atomic_inc(total);
}
