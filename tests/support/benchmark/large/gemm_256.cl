// clverdict: launch global=256,256 local=8,8
// clverdict: arg a range=1,2
// clverdict: arg b range=1,2
kernel void k(global float* o, global const float* a, global const float* b) {
  int x = get_global_id(0), y = get_global_id(1);
  float s = 0;
  for (int j = 0; j < 256; ++j) s += a[y * 256 + j] * b[j * 256 + x];
  o[y * 256 + x] = s;
}
