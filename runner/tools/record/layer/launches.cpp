// The hooks for the calls that launch a kernel.
#include <algorithm>
#include <span>

#include "runner/store/recording/launch_check.h"
#include "runner/tools/record/layer/registry.h"
#include "runner/tools/record/layer/waiting.h"

namespace clv::record {
namespace {

struct LaunchCall {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t *offset, *global, *local;
  cl_uint waits;
  const cl_event* waitList;

  // The driver has not checked it yet. An empty range is allowed, and launches nothing.
  bool isWellFormed() const {
    return queue != nullptr && dimensions >= 1 && dimensions <= 3 && global != nullptr &&
           std::count(global, global + dimensions, 0) == 0 && (waits == 0) == (waitList == nullptr) &&
           std::count(waitList, waitList + waits, nullptr) == 0;
  }

  Launch launchOf(const std::string& name) const {
    Launch launch{.kernel = name, .range = {.dimensions = dimensions}, .localIsNull = local == nullptr};
    std::copy_n(global, dimensions, launch.range.global.begin());
    if (local != nullptr) std::copy_n(local, dimensions, launch.range.local.begin());
    if (offset != nullptr) std::copy_n(offset, dimensions, launch.range.offset.begin());
    return launch;
  }
};

void CL_CALLBACK onLaunchEnded(cl_event /*event*/, cl_int status, void* data) {
  auto* launch = static_cast<RunState::OpenLaunch*>(data);
  if (status < 0)
    launch->error = status;
  else
    launch->ticket = 0;
}

// All that we do before and after the driver's call.
class WatchedLaunch {
 public:
  void begin(const LaunchCall& call) {
    kernel_ = call.isWellFormed() ? Registry<Kernel>::find(call.kernel) : nullptr;
    if (!kernel_) return;
    LaunchCounter& counter = *kernel_->counter;
    const uint64_t number = ++counter.launches;
    if (kernel_->history != nullptr)
      guarded([&] { capture(call, std::ranges::count(counter.requested, number) > 0); });
    else if (kernel_->gap != NoteKind::None)
      note(kernel_->gap, kernel_->name);
    open_ = run().openLaunch(counter.name, number, capture_ && capture_->isKept());
  }

  // If it is not empty, it replaces the application's.
  const std::vector<cl_event>& waitList() const { return waitList_; }
  bool needsEvent() const { return open_ != nullptr; }

  void end(cl_int status, const cl_event* event) {
    for (cl_event own : ownEvents_) next(own).clReleaseEvent(own);
    if (open_ != nullptr &&
        (status != CL_SUCCESS ||
         next(*event).clSetEventCallback(*event, CL_COMPLETE, onLaunchEnded, open_) != CL_SUCCESS))
      open_->ticket = 0;
    if (capture_ && status == CL_SUCCESS) capture_->setAccepted();
    if (status != CL_SUCCESS) omission_ = Omission::Refused;
    if (omission_ && kernel_ && kernel_->history != nullptr) kernel_->history->omit(*omission_);
  }

 private:
  void capture(const LaunchCall& call, bool isRequested) {
    History& history = *kernel_->history;
    history.count();
    std::unique_lock lock(kernel_->mutex);
    auto outlined = outlineOf(call.launchOf(kernel_->name), kernel_->arguments);
    lock.unlock();
    auto* outline = std::get_if<Outline>(&outlined);
    if (outline == nullptr) {
      omission_ = std::get<Omission>(outlined);
      return;
    }
    if (store::recording::flawOf(outline->recorded)) return;
    if (!isRequested && !history.wants(traitsOf(outline->recorded, /*isBlank=*/false))) return;
    if (Snapshot::heldBytes() > 4 * kMostLaunchBytes) {
      omission_ = Omission::TooManyWaiting;
      return;
    }
    const std::span<const cl_event> after(call.waitList, call.waits);
    waitList_.reserve(after.size() + 2);
    capture_ = std::make_shared<Capture>(history, std::move(*outline), isRequested, call.queue, after);
    ownEvents_ = finishOrDefer(capture_, call.queue);
    if (ownEvents_.empty()) return;
    waitList_.assign(after.begin(), after.end());
    waitList_.insert(waitList_.end(), ownEvents_.begin(), ownEvents_.end());
  }

  std::shared_ptr<Kernel> kernel_;
  std::shared_ptr<Capture> capture_;
  std::optional<Omission> omission_;
  std::vector<cl_event> ownEvents_, waitList_;
  RunState::OpenLaunch* open_ = nullptr;
};

template <class Enqueue>
cl_int watchLaunch(const LaunchCall& call, cl_event* event, const Enqueue& enqueue) {
  WatchedLaunch launch;
  guarded([&] { launch.begin(call); });
  cl_event own = nullptr;
  if (event == nullptr && launch.needsEvent()) event = &own;
  const std::vector<cl_event>& ours = launch.waitList();
  const cl_int status =
      ours.empty() ? enqueue(call.waits, call.waitList, event) : enqueue(ours.size(), ours.data(), event);
  guarded([&] { launch.end(status, event); });
  if (own != nullptr && status == CL_SUCCESS) next(own).clReleaseEvent(own);
  return status;
}

cl_int enqueueRange(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                    const size_t* global, const size_t* local, cl_uint waits, const cl_event* waitList,
                    cl_event* event) {
  return watchLaunch({queue, kernel, dimensions, offset, global, local, waits, waitList}, event,
                     [&](auto... events) {
                       return next(queue).clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                                 local, events...);
                     });
}

cl_int enqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waits, const cl_event* waitList,
                   cl_event* event) {
  constexpr size_t kOne = 1;
  return watchLaunch({queue, kernel, 1, nullptr, &kOne, &kOne, waits, waitList}, event,
                     [&](auto... events) { return next(queue).clEnqueueTask(queue, kernel, events...); });
}

}  // namespace

void addLaunchHooks(Table& table) {
  table.clEnqueueNDRangeKernel = enqueueRange;
  table.clEnqueueTask = enqueueTask;
}

}  // namespace clv::record
