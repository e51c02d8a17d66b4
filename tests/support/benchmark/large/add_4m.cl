// clverdict: launch global=4194304 local=64
// clverdict: arg a range=1,2
// clverdict: arg b range=1,2
kernel void k(global float* o, global const float* a, global const float* b) {
  int i = get_global_id(0);
  o[i] = a[i] + b[i];
}
