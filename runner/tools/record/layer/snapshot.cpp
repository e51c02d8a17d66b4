#include "runner/tools/record/layer/snapshot.h"

#include <algorithm>
#include <array>
#include <atomic>

namespace clv::record {
namespace {

std::atomic<uint64_t> bytesInSnapshots = 0;

}  // namespace

uint64_t Snapshot::heldBytes() { return bytesInSnapshots; }

template <class Function, class... Arguments>
bool Snapshot::enqueue(Function Table::*function, Arguments... arguments) {
  const std::span<const cl_event> after = last_ != nullptr ? std::span(&last_, 1) : std::span(after_);
  cl_event event = nullptr;
  const Function call = next(queue_).*function;
  if (call == nullptr ||
      call(queue_, arguments..., after.size(), after.empty() ? nullptr : after.data(), &event) != CL_SUCCESS)
    return false;
  if (last_ != nullptr) next(last_).clReleaseEvent(last_);
  last_ = event;
  return true;
}

Snapshot::Snapshot(const Outline& outline, cl_command_queue queue, std::span<const cl_event> after)
    : queue_(queue), after_(after.begin(), after.end()) {
  // Nothing may throw once the driver has been given a place to write to.
  for (const RecordedMemory& memory : outline.recorded.memory) contents_.emplace_back(memory.size, '\0');
  copies_.reserve(outline.pieces.size());
  for (const std::string& bytes : contents_) bytesInSnapshots += bytes.size();
  for (const Piece& piece : outline.pieces) isComplete_ = isComplete_ && read(piece);
}

Snapshot::~Snapshot() {
  for (const std::string& bytes : contents_) bytesInSnapshots -= bytes.size();
  if (last_ != nullptr) next(last_).clReleaseEvent(last_);
  for (cl_mem copy : copies_) next(copy).clReleaseMemObject(copy);
}

bool Snapshot::read(const Piece& piece) {
  void* place = contents_[piece.object].data() + piece.offset;
  if (!piece.memory) return enqueue(&Table::clEnqueueSVMMemcpy, CL_FALSE, place, piece.svm, piece.size);
  const Memory& memory = *piece.memory;
  std::array<size_t, 3> origin{}, region{};
  if (memory.image) std::ranges::copy(memory.image->size, region.begin());
  if (memory.hostMayRead && memory.image)
    return enqueue(&Table::clEnqueueReadImage, memory.handle, CL_FALSE, origin.data(), region.data(), 0, 0,
                   place);
  if (memory.hostMayRead)
    return enqueue(&Table::clEnqueueReadBuffer, memory.handle, CL_FALSE, 0, piece.size, place);

  // The device may still copy it.
  auto* context = infoOf<cl_context>(&Table::clGetMemObjectInfo, memory.handle, CL_MEM_CONTEXT);
  cl_mem copy = next(memory.handle).clCreateBuffer(context, CL_MEM_READ_WRITE, piece.size, nullptr, nullptr);
  if (copy == nullptr) return false;
  copies_.push_back(copy);
  const bool isCopied =
      memory.image
          ? enqueue(&Table::clEnqueueCopyImageToBuffer, memory.handle, copy, origin.data(), region.data(), 0)
          : enqueue(&Table::clEnqueueCopyBuffer, memory.handle, copy, 0, 0, piece.size);
  return isCopied && enqueue(&Table::clEnqueueReadBuffer, copy, CL_FALSE, 0, piece.size, place);
}

Snapshot::State Snapshot::state() const {
  const cl_int status =
      last_ == nullptr ? CL_COMPLETE
                       : infoOf<cl_int>(&Table::clGetEventInfo, last_, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status > CL_COMPLETE) return State::Pending;
  return status == CL_COMPLETE && isComplete_ ? State::Done : State::Failed;
}

}  // namespace clv::record
