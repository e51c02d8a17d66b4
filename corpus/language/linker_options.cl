// RUN: %check %s | FileCheck %s
// CHECK: linker_options/k: pass

// A program of several sources is linked with its math options too, as Program Linking Options permits.
// clverdict: options -cl-denorms-are-zero -cl-fast-relaxed-math
float halved(float x);

kernel void k(global float *values) { values[get_global_id(0)] = halved(values[get_global_id(0)]); }

// clverdict: source
float halved(float x) { return x * 0.5f; }
