// RUN: %check %s | FileCheck %s
// CHECK: restrict_helper/k: pass

// Inlining a helper with restrict parameters makes LLVM emit a scope-declaration intrinsic.
void twice(global uint *restrict to, global const uint *restrict from) { *to = 2 * *from; *to += *from & 1; }
kernel void k(global const uint *in, global uint *out) {
  size_t at = get_global_id(0);
  twice(out + at, in + at);
}
