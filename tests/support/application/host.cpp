#include "tests/support/application/host.h"

#include <cstdio>
#include <numeric>

namespace application {

Words counting(cl_uint first, size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

std::string mapping(const std::string& name, const std::string& value) {
  return "kernel void " + name + "(global const uint *in, global uint *out, uint k) {\n" +
         "  size_t i = get_global_id(0);\n  out[i] = " + value + ";\n}\n";
}

Host::Host(cl_command_queue_properties properties) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  platforms.at(0).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  device = devices.at(0);
  context = cl::Context(device);
  queue = cl::CommandQueue(context, device, properties);
}

cl::Program Host::build(const std::string& source, const std::string& options) const {
  cl::Program program(context, source);
  program.build(options.c_str());
  return program;
}

cl::Buffer Host::buffer(Words contents, cl_mem_flags flags) const {
  return {context, flags | CL_MEM_COPY_HOST_PTR, contents.size() * sizeof(cl_uint), contents.data()};
}

void Host::show(const std::string& label, const cl::Buffer& buffer) const {
  Words words(buffer.getInfo<CL_MEM_SIZE>() / sizeof(cl_uint));
  queue.finish();
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, words.size() * sizeof(cl_uint), words.data());
  std::printf("%s %u\n", label.c_str(), std::accumulate(words.begin(), words.end(), cl_uint{0}));
  std::fflush(stdout);
}

void Host::map(cl::Kernel kernel, cl_uint first, cl_uint k) const {
  const cl::Buffer in = buffer(counting(first)), out = buffer(Words(kItems));
  const std::string name = kernel.getInfo<CL_KERNEL_FUNCTION_NAME>();
  launch(std::move(kernel), kItems, in, out, k);
  show(name, out);
}

}  // namespace application
