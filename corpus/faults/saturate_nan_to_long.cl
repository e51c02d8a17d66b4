// RUN: %check %s | FileCheck %s
// CHECK: saturate_nan_to_long/k: {{pass|warn}}

// A saturated conversion should take a NaN to 0, whatever the integer type.
kernel void k(global const uint *in, global long *out, global ulong *unsignedOut) {
  size_t at = get_global_id(0);
  float quietNan = as_float(in[at] | 0x7fc00000u);
  out[at] = convert_long_sat(quietNan);
  unsignedOut[at] = convert_ulong_sat(quietNan);
}
