#include "runner/tools/record/layer/capture.h"

#include <algorithm>
#include <chrono>

namespace clv::record {

Capture::Capture(History& history, Outline outline, bool isRequested, cl_command_queue queue,
                 std::span<const cl_event> after)
    : history_(history), snapshot_(std::make_unique<Snapshot>(outline, queue, after)) {
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  launch_ = {.recorded = std::move(outline.recorded),
             .time = static_cast<uint64_t>(now.count()),
             .isRequested = isRequested};
}

Capture::~Capture() {
  // A snapshot that is still pending is leaked, as the driver may yet write to it.
  if (snapshot_.release() != nullptr) offer_.omission = Omission::NeverStarted;
  guarded([&] {
    history_.settle(offer_, wasAccepted_);
    if (wasAccepted_ && offer_.omission) history_.omit(*offer_.omission);
  });
}

bool Capture::tryToFinish() {
  const Snapshot::State state = snapshot_->state();
  if (state == Snapshot::State::Pending) return false;
  if (state == Snapshot::State::Failed)
    offer_.omission = Omission::Unreadable;
  else
    guarded([&] { offer(); });
  snapshot_.reset();
  return true;
}

void Capture::offer() {
  const auto valueHoldsPointer = [](const Argument& argument) {
    return holdsSvmPointer({reinterpret_cast<const char*>(argument.value.data()), argument.value.size()});
  };
  if (std::ranges::any_of(snapshot_->contents(), holdsSvmPointer) ||
      std::ranges::any_of(launch_.recorded.launch.arguments, valueHoldsPointer))
    offer_.omission = Omission::StoredPointers;
  else
    offer_ = history_.offer(std::move(launch_), snapshot_->contents());
  isKept_ = offer_.isKept;
}

}  // namespace clv::record
