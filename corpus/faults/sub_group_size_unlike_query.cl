// RUN: %check %s | FileCheck %s
// CHECK: sub_group_size_unlike_query/k: pass

// The kernel must see the sub-group size that clGetKernelSubGroupInfo gives, also if it cannot be vectorised.
// clverdict: requires CL2.0 cl_khr_subgroups
// clverdict: launch global=32 local=32
kernel void k(global uint *largest, global uint *first) {
  uint size = get_sub_group_size();
  largest[get_global_id(0)] = get_max_sub_group_size();
  for (uint bin = get_local_id(0); bin < 1; bin += size) {
    uint sum = 0;
    for (uint column = 0; column < size; ++column) sum += 1;
    *first = sum;
  }
}
