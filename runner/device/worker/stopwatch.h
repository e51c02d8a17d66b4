// Times commands on a queue of its own, by their profiling events and by the host's clock.
#pragma once

#include <functional>
#include <vector>

#include "runner/device/protocol.h"
#include "runner/device/worker/opencl.h"

namespace clv::device {

class Stopwatch {
 public:
  Stopwatch(const cl::Context& context, const cl::Device& device);

  const cl::CommandQueue& queue() const { return queue_; }
  // Waits for what is in the queue, and then times the commands that `enqueue` adds.
  RunTimes time(const std::function<std::vector<cl::Event>()>& enqueue) const;

 private:
  cl::CommandQueue queue_;
};

}  // namespace clv::device
