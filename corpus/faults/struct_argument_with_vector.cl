// RUN: %check %s | FileCheck %s
// CHECK: struct_argument_with_vector/k: pass

// The vector aligns the struct to 8 bytes, so its size is 16.
// clverdict: launch global=2 local=2
typedef struct { ushort4 a; uint b; ushort c; } Record;
kernel void k(global uint *out, Record r) { out[get_global_id(0)] = r.a.w + r.b + r.c; }
