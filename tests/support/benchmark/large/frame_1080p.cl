// clverdict: launch global=1920,1080 local=8,8
// clverdict: arg a range=0,1
kernel void k(global float4* o, global const float4* a) {
  int i = get_global_id(1) * 1920 + get_global_id(0);
  o[i] = 1.0f - a[i];
}
