#include "runner/device/worker/batches.h"

#include <array>
#include <cstring>
#include <utility>

namespace clv::device {

Batches::Batches(cl::Context context, cl::CommandQueue queue, const cl::Program& program,
                 const std::string& memory)
    : memory_(memory), context_(std::move(context)), queue_(std::move(queue)), kernel_(program, "sweep") {}

Batches::~Batches() {
  for (const auto& [offset, buffer] : buffers_) {
    if (buffer.mapped != nullptr)
      clEnqueueUnmapMemObject(queue_(), buffer.handle(), buffer.mapped, 0, nullptr, nullptr);
  }
  clFinish(queue_());
}

void Batches::advance(const BatchRequest& request) {
  land(std::exchange(flight_, request.workItems > 0 ? start(request) : Flight{}));
}

// With the host's pointer, a CPU driver writes in place, and NVIDIA's pins the pages and copies at full
// speed.
Batches::Buffer& Batches::bufferFor(const BatchRequest::Region& region, bool isOutput) {
  Buffer& buffer = buffers_[region.offset];
  if (buffer.handle() != nullptr) return buffer;
  buffer.region = region;
  buffer.handle = isOutput ? cl::Buffer(context_, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, region.bytes,
                                        memory_.data() + region.offset)
                           : cl::Buffer(context_, CL_MEM_READ_ONLY, region.bytes);
  return buffer;
}

Batches::Flight Batches::start(const BatchRequest& request) {
  std::array<uint64_t, 16> pattern;  // the longest, as some drivers copy one at a time
  pattern.fill(request.filler);
  cl_uint argument = 0;
  for (const BatchRequest::Region& region : request.outputs) {
    Buffer& buffer = bufferFor(region, true);
    if (buffer.mapped != nullptr)
      queue_.enqueueUnmapMemObject(buffer.handle, std::exchange(buffer.mapped, nullptr));
    require(clEnqueueFillBuffer(queue_(), buffer.handle(), pattern.data(), sizeof pattern, 0, region.bytes, 0,
                                nullptr, nullptr),
            "clEnqueueFillBuffer");
    kernel_.setArg(argument++, buffer.handle);
  }
  for (const BatchRequest::Region& region : request.inputs) {
    const Buffer& buffer = bufferFor(region, false);
    queue_.enqueueWriteBuffer(buffer.handle, CL_FALSE, 0, region.bytes, memory_.data() + region.offset);
    kernel_.setArg(argument++, buffer.handle);
  }
  Flight flight;
  queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, request.workItems, cl::NullRange, nullptr,
                              &flight.events.emplace_back());
  for (const BatchRequest::Region& region : request.outputs) {
    Buffer& buffer = bufferFor(region, true);
    buffer.mapped = queue_.enqueueMapBuffer(buffer.handle, CL_FALSE, CL_MAP_READ, 0, region.bytes, nullptr,
                                            &flight.events.emplace_back());
    flight.outputs.push_back(&buffer);
  }
  queue_.flush();
  return flight;
}

void Batches::land(const Flight& flight) {
  if (flight.events.empty()) return;
  cl::Event::waitForEvents(flight.events);
  for (const Buffer* buffer : flight.outputs) {
    // A driver that maps elsewhere breaks a rule of the API, but its results can still be judged.
    uint8_t* shared = memory_.data() + buffer->region.offset;
    if (buffer->mapped != shared) std::memcpy(shared, buffer->mapped, buffer->region.bytes);
  }
}

}  // namespace clv::device
