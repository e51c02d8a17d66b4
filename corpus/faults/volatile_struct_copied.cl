// RUN: %check %s | FileCheck %s
// CHECK: volatile_struct_copied/k: pass

// A volatile member keeps the compiler from dropping the copy.
// clverdict: launch global=64 local=32
struct record {
  volatile uint marks[3];
  ulong id, a, b, c, d, e, f, g, h;
};

kernel void k(global ulong *out) {
  struct record first = {{7, 7, 7}, get_global_id(0), 1}, second;
  second = first;
  out[get_global_id(0)] = second.id + second.marks[2];
}
