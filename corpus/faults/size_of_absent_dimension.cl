// RUN: %check %s | FileCheck %s
// CHECK: size_of_absent_dimension/k: pass

// The size of a dimension that the launch lacks is 1.
kernel void k(global uint *out) { out[get_global_id(0)] = get_local_size(3); }
