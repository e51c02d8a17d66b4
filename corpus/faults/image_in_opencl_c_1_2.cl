// RUN: %check %s | FileCheck %s
// CHECK: image_in_opencl_c_1_2/k: pass

// A driver that refuses this has its other image kernels judged with no -cl-std. Here the version is named.
// clverdict: options -cl-std=CL1.2
// clverdict: requires __opencl_c_images
// clverdict: launch global=8 local=8
// clverdict: arg image format=rgba,unsigned_int8 size=8,1
kernel void k(read_only image2d_t image, global uint4 *out) {
  int at = get_global_id(0);
  out[at] = read_imageui(image, (int2)(at, 0)) + get_image_width(image);
}
