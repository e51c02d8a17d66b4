// RUN: %check %s | FileCheck %s
// CHECK: shuffles_in_switch/k: pass

// A wider `shuffle` in a case that is not taken must not take away the stores of the case that is.
// clverdict: launch global=4 local=4
// clverdict: arg out count=64
// clverdict: arg in count=4
// clverdict: arg masks count=64
// clverdict: arg lanes values=2
// clverdict: launch global=4 local=4
// clverdict: arg out count=64
// clverdict: arg in count=4
// clverdict: arg masks count=64
// clverdict: arg lanes values=16
void narrow(global int2 *out, global const int2 *in, global const uint2 *masks) {
  size_t i = get_global_id(0);
  out[i] = shuffle(in[i], masks[i]);
}

void wide(global int16 *out, global const int2 *in, global const uint16 *masks) {
  size_t i = get_global_id(0);
  out[i] = shuffle(in[i], masks[i]);
}

kernel void k(global int *out, global const int2 *in, global const uint *masks, int lanes) {
  switch (lanes) {
    case 2: narrow((global int2 *)out, in, (global const uint2 *)masks); break;
    case 16: wide((global int16 *)out, in, (global const uint16 *)masks); break;
  }
}
