#include "runner/tools/bench/schedule.h"

#include "runner/base/process/interrupt.h"

namespace clv::bench {

Schedule::Schedule(std::vector<Benchmark> benchmarks, std::deque<BenchDevice>& devices, Listener listener,
                   bool interleaves)
    : benchmarks_(std::move(benchmarks)),
      listener_(std::move(listener)),
      interleaves_(interleaves),
      namesDevices_(devices.size() > 1) {
  for (BenchDevice& device : devices) {
    for (const Benchmark& benchmark : benchmarks_) slots_.push_back({&benchmark, &device});
  }
}

std::vector<Registration> Schedule::entries() {
  std::vector<Registration> all;
  for (Slot& slot : slots_) {
    const std::string device = namesDevices_ ? "/device:" + std::to_string(slot.device->index() + 1) : "";
    all.push_back({slot.benchmark->name + device, [&](uint64_t least) { return turnTo(slot).prepare(least); },
                   [&](uint64_t iterations) { return slot.measurement->measure(iterations); }});
  }
  return all;
}

void Schedule::run(Harness& harness, const Formats& formats) {
  try {
    harness.run(entries(), formats);
    for (Slot& slot : slots_) finish(slot);
  } catch (const process::Interrupted&) {
    if (current_ != nullptr) current_->measurement.reset();
    for (Slot& slot : slots_) finish(slot);
    throw;
  }
}

Measurement& Schedule::turnTo(Slot& slot) {
  if (current_ != nullptr && current_ != &slot) {
    current_->measurement->leaveDevice();
    if (current_->device != slot.device) current_->device->session().dismissDriver();
    if (!interleaves_) finish(*current_);
  }
  current_ = &slot;
  if (!slot.measurement) {
    slot.device->open();
    Recipe recipe = slot.benchmark->recipe(slot.device->groupSize());
    listener_.onRecipe(recipe);
    slot.measurement = std::make_unique<Measurement>(slot.benchmark->name, std::move(recipe), *slot.device);
  }
  return *slot.measurement;
}

void Schedule::finish(Slot& slot) {
  if (const std::unique_ptr<Measurement> done = std::move(slot.measurement)) listener_.onDone(*done);
}

}  // namespace clv::bench
