#include "runner/device/worker/transfers.h"

#include <algorithm>

namespace clv::device {
namespace {

using Way = TransferRequest::Way;

// Never zero, which is what a target starts with, and unlike that of any nearby page.
uint8_t byteAt(uint64_t offset) { return static_cast<uint8_t>(offset * 0x9e3779b97f4a7c15 >> 56 | 1); }

void fillPattern(std::span<uint8_t> bytes) {
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = byteAt(i);
}

std::optional<uint64_t> firstOffPattern(std::span<const uint8_t> bytes) {
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] != byteAt(i)) return i;
  }
  return std::nullopt;
}

}  // namespace

Transfers::Transfers(const cl::Context& context, const cl::Device& device, const TransferRequest& request)
    : request_(request), stopwatch_(context, device), pageable_(request.bytes), host_(pageable_) {
  const auto holding = [&](Bytes& bytes) {
    return cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
  };
  if (request.way != Way::ToHost) target_ = holding(pageable_);
  fillPattern(pageable_);
  if (request.way != Way::ToDevice) source_ = holding(pageable_);
  if (request.pageLocked) {
    pageLocked_ = cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, request.bytes);
    void* mapped = stopwatch_.queue().enqueueMapBuffer(pageLocked_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                       request.bytes);
    host_ = {static_cast<uint8_t*>(mapped), pageable_.size()};
    std::copy(pageable_.begin(), pageable_.end(), host_.begin());
  }
  if (request.way == Way::ToHost) std::fill(host_.begin(), host_.end(), 0);
}

Transfers::~Transfers() {
  if (pageLocked_() != nullptr)
    clEnqueueUnmapMemObject(stopwatch_.queue()(), pageLocked_(), host_.data(), 0, nullptr, nullptr);
  clFinish(stopwatch_.queue()());
}

bool Transfers::serves(const TransferRequest& request) const {
  return request.way == request_.way && request.pageLocked == request_.pageLocked &&
         request.bytes == request_.bytes;
}

RunTimes Transfers::run() {
  const cl::CommandQueue& queue = stopwatch_.queue();
  return stopwatch_.time([&] {
    cl::Event event;
    switch (request_.way) {
      case Way::ToDevice:
        queue.enqueueWriteBuffer(target_, CL_FALSE, 0, host_.size(), host_.data(), nullptr, &event);
        break;
      case Way::ToHost:
        queue.enqueueReadBuffer(source_, CL_FALSE, 0, host_.size(), host_.data(), nullptr, &event);
        break;
      case Way::WithinDevice:
        queue.enqueueCopyBuffer(source_, target_, 0, 0, host_.size(), nullptr, &event);
        break;
    }
    return std::vector{event};
  });
}

std::optional<uint64_t> Transfers::firstWrongByte() {
  if (request_.way == Way::ToHost) return firstOffPattern(host_);
  Bytes arrived(request_.bytes);
  stopwatch_.queue().enqueueReadBuffer(target_, CL_TRUE, 0, arrived.size(), arrived.data());
  return firstOffPattern(arrived);
}

}  // namespace clv::device
