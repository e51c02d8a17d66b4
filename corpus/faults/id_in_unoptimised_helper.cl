// RUN: %check %s | FileCheck %s
// CHECK: id_in_unoptimised_helper/k: pass

// Without optimisation the call is not inlined.
// clverdict: options -cl-opt-disable
// clverdict: launch global=4 local=4
// clverdict: arg out values=9
uint place(void) { return get_local_id(0); }
kernel void k(global uint *out) { out[get_global_id(0)] = place(); }
