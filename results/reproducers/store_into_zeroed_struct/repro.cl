// rusticl-22.3 (llvmpipe (LLVM 15.0.6, 256 bits)): fail: out[0].c[3] is 0x0000 (0), allowed 0x0001 (1); it still has its initial value
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=1 local=1
// clverdict: arg out values=0
typedef struct {
  uchar b;
  ushort c[4];
} Record;
kernel void k(global Record *out) {
  Record r = {{0}};
  r.c[3] = 1;
  Record x = r;
  out[0] = x;
}
