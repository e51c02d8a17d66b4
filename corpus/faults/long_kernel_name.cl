// RUN: %check %s | FileCheck %s
// CHECK: long_kernel_name/{{.*}}: pass

// A name of 256 letters, as C++ front ends make them, is longer than a file's name may be.
#define TWICE(name) PASTE(name, name)
#define PASTE(a, b) a##b
kernel void TWICE(TWICE(TWICE(TWICE(sixteen_letters_))))(global int *out) { out[get_global_id(0)] = 1; }
