// RUN: %check %s | FileCheck %s
// CHECK: format_of_two_images/k: pass

// The image does not hold floats, so it is never read.
// clverdict: launch global=1 local=1
// clverdict: arg from format=rgba,unsigned_int32
// clverdict: arg to format=rgba,float
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void k(read_only image2d_t from, write_only image2d_t to) {
  float value = 2;
  if (get_image_channel_data_type(from) == CLK_FLOAT) value = read_imagef(from, nearest, (int2)0).x;
  write_imagef(to, (int2)0, value + 1);
}
