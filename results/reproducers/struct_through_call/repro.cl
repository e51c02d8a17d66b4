// intel-2026.22 (AMD EPYC): fail: out[1].c[1] is 0x0000 (0), allowed 0x0001 (1); it still has its initial value; 12 more wrong
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=8 local=8
// clverdict: arg out values=0
typedef struct {
  ushort a[2];
  uchar b;
  ushort c[4];
} Record;
__attribute__((noinline)) Record same(Record x) {
  return x;
}
kernel void k(global Record *out) {
  Record r = {{0}};
  r.c[1] = get_global_id(0);
  out[get_global_id(0)] = same(r);
}
