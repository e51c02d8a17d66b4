// pocl-7.1 (cpu-haswell-AMD EPYC): crash: SIGABRT while running a launch
// clverdict: options -cl-opt-disable -cl-std=CL1.2
// clverdict: launch global=1 local=1
// clverdict: arg n values=0
// clverdict: arg out values=1
kernel void k(global uint *out, int n) {
  uint part[3] = {get_group_id(0), get_global_id(0), 1};
  switch (get_local_size(0) & 3) {
  case 0:
    part[0] ^= 5;
    break;
  case 1:
    for (int i = 0; i < n; ++i)
      part[1] += i;
  }
  out[0] = 0;
}
