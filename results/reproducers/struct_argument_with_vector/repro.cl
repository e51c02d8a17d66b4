// rusticl-22.3 (llvmpipe (LLVM 15.0.6, 256 bits)): fail: clSetKernelArg returned CL_INVALID_ARG_SIZE
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=1 local=1
// clverdict: arg out values=1
// clverdict: arg r values=0
typedef struct {
  ushort4 a;
  uint b;
} Record;
kernel void k(global uint *out, Record r) {
  out[0] = 0;
}
