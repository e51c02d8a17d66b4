// RUN: %check %s | FileCheck %s
// CHECK: struct_through_call/k: pass

// A struct of 14 bytes goes into a function that is not inlined, and comes back.
// clverdict: launch global=16 local=16
typedef struct { ushort a[2]; uchar b; ushort c[4]; } Record;
__attribute__((noinline)) Record same(Record x) { return x; }
kernel void k(global Record *out) {
  Record r = {{0}};
  r.c[3] = get_global_id(0) + 1;
  out[get_global_id(0)] = same(r);
}
