#include "runner/device/worker/stopwatch.h"

#include <chrono>

#include "runner/device/worker/trial.h"

namespace clv::device {
namespace {

// Zero if the driver does not know.
double secondsBetween(const cl::Event& first, cl_profiling_info from, const cl::Event& last) {
  cl_ulong start = 0, end = 0;
  const bool known =
      clGetEventProfilingInfo(first(), from, sizeof start, &start, nullptr) == CL_SUCCESS &&
      clGetEventProfilingInfo(last(), CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr) == CL_SUCCESS;
  return known && end > start ? 1e-9 * static_cast<double>(end - start) : 0;
}

}  // namespace

Stopwatch::Stopwatch(const cl::Context& context, const cl::Device& device)
    : queue_(context, device, CL_QUEUE_PROFILING_ENABLE) {}

RunTimes Stopwatch::time(const std::function<std::vector<cl::Event>()>& enqueue) const {
  using Clock = std::chrono::steady_clock;
  queue_.finish();
  const Clock::time_point start = Clock::now();
  const std::vector<cl::Event> events = enqueue();
  queue_.finish();
  RunTimes times{.host = std::chrono::duration<double>(Clock::now() - start).count()};
  for (const cl::Event& event : events) {
    requireSuccess(event);
    times.running += secondsBetween(event, CL_PROFILING_COMMAND_START, event);
  }
  times.queued = secondsBetween(events.at(0), CL_PROFILING_COMMAND_QUEUED, events.back());
  return times;
}

}  // namespace clv::device
