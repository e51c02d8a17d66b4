// Runs one trial through the OpenCL API.
#pragma once

#include <map>
#include <vector>

#include "reference/plan/trial.h"
#include "runner/device/worker/opencl.h"

namespace clv::device {

struct DeviceObject {
  cl::Buffer buffer;  // also behind a 1-D buffer image
  cl::Memory image;

  cl_mem handle() const { return image() != nullptr ? image() : buffer(); }
};

DeviceObject createObject(const cl::Context& context, MemoryObject& object);
Bytes readBack(const cl::CommandQueue& queue, const DeviceObject& created, const MemoryObject& object);

// A kernel with its arguments set. The objects must outlive it.
class BoundLaunch {
 public:
  BoundLaunch(const cl::Context& context, const cl::Program& program, const Launch& launch,
              const std::vector<DeviceObject>& objects);

  cl::Event enqueue(const cl::CommandQueue& queue) const;

 private:
  cl_mem handleOf(const View& view, const std::vector<DeviceObject>& objects);

  cl::Kernel kernel_;
  std::map<View, cl::Buffer> subBuffers_;
  std::vector<cl::Sampler> samplers_;
  NDRange range_;
  bool localIsNull_;
};

void requireSuccess(const cl::Event& finished);

// The contents of each memory object after the last launch.
std::vector<Bytes> runTrial(const cl::Context& context, const cl::CommandQueue& queue,
                            const cl::Program& program, Trial& trial);

}  // namespace clv::device
