// RUN: %check %s | FileCheck %s
// CHECK: unoptimised_loop_in_switch/k: pass

// A private array is alive across a switch with a loop in one case.
// clverdict: options -cl-opt-disable
// clverdict: launch global=2 local=2
// clverdict: arg n values=2
kernel void k(global uint *out, int n) {
  uint part[3] = {get_group_id(0), get_global_id(0), 1};
  switch (get_local_size(0) & 3) {
    case 0: part[0] ^= 5; break;
    case 1: for (int i = 0; i < n; ++i) part[1] += i;
  }
  out[get_global_id(0)] = part[0] + part[1];
}
