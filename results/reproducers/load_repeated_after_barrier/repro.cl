// pocl-7.1 (cpu-haswell-AMD EPYC): fail: data[0] is 0x00000001 (1), allowed 0x00000002 (2); it still has its initial value
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=1 local=1
// clverdict: arg data values=1
kernel void k(global int *data) {
  int old = data[get_global_id(0)];
  data[0] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[0] = old + 1;
}
