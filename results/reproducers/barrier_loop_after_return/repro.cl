// pocl-7.1 (cpu-haswell-AMD EPYC): crash: SIGSEGV while running a launch
// clverdict: options -cl-std=CL1.2
// clverdict: launch global=4,8 local=4,8
// clverdict: arg c values=1
// clverdict: arg ni values=23
// clverdict: arg nk values=0
float test_syr2k_local_float_u4_4x8_gather_global() {
  return 0.0f;
}
void test_syr2k_local_float_u4_4x8_store(float v, global float *p) {
  *p = v;
}
kernel void test_syr2k_local_float_u4_4x8(global float *c, int ni, int nk) {
  int i = get_global_id(1), j = get_global_id(0) * 1;
  float sum = 0;
  local float rows[2][8][8];
  int y = get_local_id(1);
  if (get_group_id(0) * 4 >= (get_group_id(1) + 1) * 8)
    return;
  for (int first = 0; first < nk; first += 8) {
    int count = nk - first;
    for (int k = 0; 0; k += 4) {
      rows[0][y][k] = 0.0f;
      rows[1][y][k] = 0.0f;
    }
    test_syr2k_local_float_u4_4x8_gather_global();
    test_syr2k_local_float_u4_4x8_gather_global();
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
    for (int k = 0; k < count; ++k)
      sum += 1.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  test_syr2k_local_float_u4_4x8_store(0.0f * sum, c + i * ni + j);
}
