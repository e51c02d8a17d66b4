// pocl-7.1 (cpu-haswell-AMD EPYC): fail: the launch's event returned error -1
// clverdict: options -cl-opt-disable -cl-std=CL1.2
// clverdict: launch global=4 local=4
// clverdict: arg out values=9
uint place(void) {
  return get_local_id(0);
}
kernel void k(global uint *out) {
  out[get_global_id(0)] = place();
}
