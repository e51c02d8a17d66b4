// What the scenes of the test application share.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 200
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>
#include <map>
#include <string>
#include <vector>

namespace application {

using Words = std::vector<cl_uint>;

constexpr size_t kItems = 64, kBytes = kItems * sizeof(cl_uint);

// `first`, `first + 1` and so on.
Words counting(cl_uint first, size_t count = kItems);

// The source of a kernel that computes `out[i] = value` from `in`, `i` and `k`.
std::string mapping(const std::string& name, const std::string& value = "in[i] * 3 + k");

// A context of its own on the first device.
struct Host {
  explicit Host(cl_command_queue_properties properties = 0);

  cl::Program build(const std::string& source, const std::string& options = "") const;
  cl::Kernel kernel(const std::string& name, const std::string& source) const {
    return {build(source), name.c_str()};
  }
  cl::Buffer buffer(Words contents, cl_mem_flags flags = 0) const;
  // Prints a sum of its words, so that tests can compare the output with and without recording.
  void show(const std::string& label, const cl::Buffer& buffer) const;
  // Launches a kernel of `mapping` on numbers from `first`, and shows the result.
  void map(cl::Kernel kernel, cl_uint first = 1, cl_uint k = 7) const;

  template <class... Arguments>
  static void bind(cl::Kernel& kernel, const Arguments&... arguments) {
    cl_uint index = 0;
    (kernel.setArg(index++, arguments), ...);
  }
  template <class... Arguments>
  void launch(cl::Kernel kernel, const cl::NDRange& global, const Arguments&... arguments) const {
    bind(kernel, arguments...);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, global);
  }

  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
};

using Scenes = std::map<std::string, void (*)()>;
Scenes memoryScenes();
Scenes programScenes();
Scenes orderScenes();

}  // namespace application
