// RUN: %check %s | FileCheck %s
// CHECK: sign_of_negative_zero/k: pass

// sign(-0) is -0. The input decides only which zero it is, so the compiler cannot fold the call.
kernel void k(global const float *in, global float *out) {
  size_t at = get_global_id(0);
  out[at] = sign(copysign(0.0f, in[at]));
}
