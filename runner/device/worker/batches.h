// Runs the launches of a sweep, with their results in memory that the runner shares.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/base/process/shared_memory.h"
#include "runner/device/protocol.h"
#include "runner/device/worker/opencl.h"

namespace clv::device {

class Batches {
 public:
  Batches(cl::Context context, cl::CommandQueue queue, const cl::Program& program, const std::string& memory);
  ~Batches();

  // Starts this launch, and waits for the one before it.
  void advance(const BatchRequest& request);

 private:
  struct Buffer {
    cl::Buffer handle;
    BatchRequest::Region region;
    void* mapped = nullptr;
  };
  struct Flight {
    std::vector<cl::Event> events;
    std::vector<const Buffer*> outputs;
  };

  Buffer& bufferFor(const BatchRequest::Region& region, bool isOutput);
  Flight start(const BatchRequest& request);
  void land(const Flight& flight);

  process::SharedMemory memory_;  // outlives the buffers that lie in it
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  std::map<uint64_t, Buffer> buffers_;  // by offset
  Flight flight_;
};

}  // namespace clv::device
