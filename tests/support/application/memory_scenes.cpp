// Kinds of argument.
#include <cstdio>

#include "tests/support/application/host.h"

namespace application {
namespace {

cl::Buffer partOf(cl::Buffer parent, size_t offset, size_t size = kBytes) {
  const cl_buffer_region region{offset, size};
  return parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

void plain() {
  const Host host;
  host.map(host.kernel("scale", mapping("scale")));
}

void aliases() {
  const Host host;
  const cl::Buffer both = host.buffer(counting(1));
  host.launch(host.kernel("in_place", mapping("in_place")), kItems, both, both, 7U);
  host.show("in_place", both);
}

void subBuffers() {
  const Host host;
  const cl::Kernel kernel = host.kernel("parts", R"(
kernel void parts(global const uint *a, global const uint *b, global uint *out) {
  size_t i = get_global_id(0);
  out[i] = a[i] * 2 + b[i];
})");
  const cl::Buffer parent = host.buffer(counting(0, 8192));
  // The inputs overlap each other, and the output lies apart.
  host.launch(kernel, kItems, partOf(parent, 9216, 2048), partOf(parent, 10240, 2048), partOf(parent, 20480));
  host.show("parts", parent);
}

void nullAndLocal() {
  const Host host;
  cl::Kernel kernel = host.kernel("reverse", R"(
kernel void reverse(global uint *data, global const uint *bias, local uint *tile, uint2 k) {
  size_t i = get_global_id(0) - get_global_offset(0), l = get_local_id(0);
  tile[l] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = tile[get_local_size(0) - 1 - l] * k.x + (bias ? bias[i] : k.y);
})");
  const cl::Buffer data = host.buffer(counting(1));
  Host::bind(kernel, data, cl::Buffer(), cl::Local(16 * sizeof(cl_uint)), cl_uint2{{2, 5}});
  host.queue.enqueueNDRangeKernel(kernel, 32, kItems, 16);
  host.show("reverse", data);
}

constexpr const char* kSampling = R"(
kernel void NAME(read_only image2d_t in, sampler_t sampler, global uint *out) {
  int x = get_global_id(0), y = get_global_id(1);
  out[y * 8 + x] = read_imageui(in, sampler, (int2)(x + 1, y)).y;
})";

void sample(const Host& host, const std::string& name, cl_mem_flags flags) {
  Words texels = counting(0x1000, 32);
  for (cl_uint& texel : texels) texel *= 0x101;
  const cl::Image2D image(host.context, flags | CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_UNSIGNED_INT8}, 8, 4, 0,
                          texels.data());
  const cl::Sampler sampler(
      clCreateSampler(host.context(), CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, nullptr));
  const cl::Buffer out = host.buffer(Words(32));
  host.launch({host.build(kSampling, "-DNAME=" + name), name.c_str()}, {8, 4}, image, sampler, out);
  host.show(name, out);
}

void images() { sample(Host(), "sample", CL_MEM_READ_ONLY); }

void unknownFormat() {
  const Host host;
  const cl::Kernel kernel = host.kernel("paint", R"(
kernel void paint(write_only image2d_t out) { write_imagef(out, (int2)(get_global_id(0), 0), (float4)1); })");
  host.launch(kernel, 8, cl::Image2D(host.context, CL_MEM_WRITE_ONLY, {CL_Rx, CL_UNORM_INT8}, 8, 1));
  host.queue.finish();
}

void hiddenFromHost() {
  const Host host;
  const cl::Buffer in = host.buffer(counting(100), CL_MEM_HOST_NO_ACCESS), out = host.buffer(Words(kItems));
  host.launch(host.kernel("hidden", mapping("hidden")), kItems, in, out, 7U);
  host.show("hidden", out);
  sample(host, "hidden_image", CL_MEM_HOST_NO_ACCESS);
}

void sharedVirtualMemory() {
  const Host host;
  const cl::Program program = host.build(mapping("shared") + mapping("linked_list", "k"));
  Words words = counting(0, 2048);
  const size_t bytes = words.size() * sizeof(cl_uint);
  auto* memory = static_cast<cl_uint*>(clSVMAlloc(host.context(), CL_MEM_READ_WRITE, bytes, 0));
  const auto copy = [&](void* to, const void* from, size_t size) {
    if (const cl_int status = clEnqueueSVMMemcpy(host.queue(), CL_TRUE, to, from, size, 0, nullptr, nullptr))
      throw cl::Error(status, "clEnqueueSVMMemcpy");
  };
  copy(memory, words.data(), bytes);
  host.launch({program, "shared"}, kItems, memory + 1280, memory + 1536, 7U);
  copy(words.data(), memory, bytes);
  std::printf("shared %u\n", words[1536]);
  copy(memory, &memory, sizeof(void*));
  host.launch({program, "linked_list"}, kItems, memory, memory + 1536, 7U);
  host.queue.finish();
  clSVMFree(host.context(), memory);
}

void largeMemory() {
  const Host host;
  const cl::Program program = host.build(mapping("huge", "k") + mapping("large") + mapping("small"));
  const cl::Buffer out = host.buffer(Words(kItems));
  const cl::Buffer half(host.context, CL_MEM_READ_WRITE, 128 << 20),
      more(host.context, CL_MEM_READ_WRITE, 129 << 20);
  host.launch({program, "huge"}, kItems, half, more, 7U);
  host.launch({program, "large"}, kItems, host.buffer(counting(0, 1 << 19)), out, 7U);
  host.show("large", out);
  host.map({program, "small"});
}

}  // namespace

Scenes memoryScenes() {
  return {{"plain", plain},
          {"aliases", aliases},
          {"sub-buffers", subBuffers},
          {"null-and-local", nullAndLocal},
          {"images", images},
          {"unknown-format", unknownFormat},
          {"hidden", hiddenFromHost},
          {"svm", sharedVirtualMemory},
          {"large", largeMemory}};
}

}  // namespace application
