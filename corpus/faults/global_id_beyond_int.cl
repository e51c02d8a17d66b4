// RUN: %check %s | FileCheck %s
// CHECK: global_id_beyond_int/k: pass

// A global id is a size_t, and the offset takes half of these past 2^31.
// clverdict: launch global=32 local=32 offset=2147483632
kernel void k(global uint *out) { out[get_local_id(0)] = get_global_id(0) >> 8; }
