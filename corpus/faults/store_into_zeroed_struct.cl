// RUN: %check %s | FileCheck %s
// CHECK: store_into_zeroed_struct/k: pass

// One element is set after the initialiser, and then the struct is copied twice.
// clverdict: launch global=2 local=2
typedef struct { uchar tag; ushort part[4]; } Record;
kernel void k(global Record *out) {
  Record first = {0};
  first.part[3] = 1;
  Record second = first;
  out[get_global_id(0)] = second;
}
