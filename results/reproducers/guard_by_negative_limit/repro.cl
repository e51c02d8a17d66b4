// intel-2026.22 (AMD EPYC): crash: SIGABRT while running a launch
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=1 local=1
// clverdict: arg limit values=-1
// clverdict: arg out values=0
kernel void k(global int *out, int limit) {
  if (get_local_id(0) < limit)
    return;
  out[get_global_id(0)] = 1;
}
