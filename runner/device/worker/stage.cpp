#include "runner/device/worker/stage.h"

#include <algorithm>
#include <utility>

namespace clv::device {

Stage::Stage(cl::Context context, const cl::Device& device, cl::Program program, StageRequest request)
    : context_(std::move(context)),
      program_(std::move(program)),
      stopwatch_(context_, device),
      request_(std::move(request)) {
  const size_t count = request_.trial.memory.size();
  request_.copies.resize(count, 1);
  request_.resets.resize(count, 0);
  for (size_t i = 0; i < count; ++i) {
    objects_.push_back(create(i));
    originals_.push_back(request_.resets[i] != 0 ? create(i) : DeviceObject{});
  }
  replaceLaunches(request_.trial.launches);
  stopwatch_.queue().finish();
}

DeviceObject Stage::create(size_t index) {
  MemoryObject& object = request_.trial.memory[index];
  if (request_.copies[index] == 1) return createObject(context_, object);
  const size_t one = object.contents.size(), all = one * request_.copies[index];
  cl::Buffer buffer(context_, CL_MEM_READ_WRITE, all);
  stopwatch_.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, one, object.contents.data());
  for (size_t filled = one; filled < all; filled *= 2)
    stopwatch_.queue().enqueueCopyBuffer(buffer, buffer, 0, filled, std::min(filled, all - filled));
  return {std::move(buffer)};
}

void Stage::reset(size_t index) const {
  const DeviceObject &from = originals_[index], &to = objects_[index];
  const MemoryObject& object = request_.trial.memory[index];
  if (from.buffer() != nullptr) {
    stopwatch_.queue().enqueueCopyBuffer(from.buffer, to.buffer, 0, 0,
                                         object.contents.size() * request_.copies[index]);
  } else if (from.image() != nullptr && object.image) {
    const std::array<size_t, 3> origin{};
    const std::array<size_t, 3> region{object.image->size[0], object.image->size[1], object.image->size[2]};
    require(clEnqueueCopyImage(stopwatch_.queue()(), from.image(), to.image(), origin.data(), origin.data(),
                               region.data(), 0, nullptr, nullptr),
            "clEnqueueCopyImage");
  }
}

void Stage::replaceLaunches(const std::vector<Launch>& launches) {
  launches_.clear();
  for (const Launch& launch : launches) launches_.emplace_back(context_, program_, launch, objects_);
}

RunTimes Stage::run() {
  for (size_t i = 0; i < objects_.size(); ++i) reset(i);
  return stopwatch_.time([&] {
    std::vector<cl::Event> events;
    events.reserve(launches_.size());
    for (const BoundLaunch& launch : launches_) events.push_back(launch.enqueue(stopwatch_.queue()));
    return events;
  });
}

std::vector<Bytes> Stage::read(uint64_t copy) const {
  std::vector<Bytes> memory;
  for (size_t i = 0; i < objects_.size(); ++i) {
    const MemoryObject& object = request_.trial.memory[i];
    if (request_.copies[i] == 1) {
      memory.push_back(readBack(stopwatch_.queue(), objects_[i], object));
      continue;
    }
    Bytes& bytes = memory.emplace_back(object.contents.size());
    stopwatch_.queue().enqueueReadBuffer(objects_[i].buffer, CL_TRUE,
                                         std::min(copy, request_.copies[i] - 1) * bytes.size(), bytes.size(),
                                         bytes.data());
  }
  return memory;
}

}  // namespace clv::device
