// pocl-7.1 (cpu-haswell-AMD EPYC): fail: out[1].count is 0x00000002 (2), allowed 0x00000001 (1)
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=2 local=2
// clverdict: arg out values=0
// clverdict: arg start values=0
typedef struct {
  int count, other;
} Tally;
kernel void k(global Tally *out, Tally start) {
  start.count += 1;
  out[get_global_id(0)] = start;
}
