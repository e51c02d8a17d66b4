// RUN: %check %s | FileCheck %s
// CHECK: middle_loop_never_entered/k: pass

// With no choices, each row gets the first guess plus its own number.
// clverdict: launch global=1 local=1
// clverdict: arg rows values=4
// clverdict: arg choices values=0
// clverdict: arg length values=2
// clverdict: launch global=1 local=1
// clverdict: arg rows values=4
// clverdict: arg choices values=3
// clverdict: arg length values=2
// clverdict: arg in whole=1,50
kernel void k(global int *out, global const float *in, int rows, int choices, int length) {
  int best = 7;
  for (int row = 0; row < rows; row++) {
    float least = MAXFLOAT;
    for (int choice = 0; choice < choices; choice++) {
      float sum = 0;
      for (int i = 0; i < length; i++) sum += in[choice * length + i];
      if (sum < least) {
        least = sum;
        best = choice;
      }
    }
    out[row] = best + row;
  }
}
