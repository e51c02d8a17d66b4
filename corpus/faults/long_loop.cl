// RUN: %check %s | FileCheck %s
// CHECK: long_loop/k: pass

// The first work-item loops more than 65535 times.
kernel void k(global const uint *in, global uint *out) {
  size_t at = get_global_id(0);
  uint trips = (at == 0 ? 70000 : 3) + (in[at] & 15), total = 0;
  for (uint n = 0; n < trips; ++n) total += n ^ (n >> 3);
  out[at] = total;
}
