// Hands the benchmarks to the harness, and gives each its device when the harness calls on it.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "runner/tools/bench/measurement.h"

namespace clv::bench {

class Schedule {
 public:
  struct Listener {
    std::function<void(Recipe&)> onRecipe;
    std::function<void(Measurement&)> onDone;
  };

  // If the harness `interleaves`, no benchmark is done before all are.
  Schedule(std::vector<Benchmark> benchmarks, std::deque<BenchDevice>& devices, Listener listener,
           bool interleaves);

  std::vector<Registration> entries();
  // Those that were measured are done even if this throws.
  void run(Harness& harness, const Formats& formats);

 private:
  struct Slot {
    const Benchmark* benchmark;
    BenchDevice* device;
    std::unique_ptr<Measurement> measurement;
  };

  Measurement& turnTo(Slot& slot);
  void finish(Slot& slot);

  std::vector<Benchmark> benchmarks_;
  std::vector<Slot> slots_;
  Slot* current_ = nullptr;
  Listener listener_;
  bool interleaves_, namesDevices_;
};

}  // namespace clv::bench
