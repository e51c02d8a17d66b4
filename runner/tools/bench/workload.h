// Something that is ready on the device, to be run again and again.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "runner/tools/bench/bench_device.h"
#include "runner/tools/bench/benchmark.h"
#include "runner/tools/bench/footprint.h"

namespace clv::bench {

// Whatever goes wrong on the device throws session::EarlyOutcome. The device and the judged case must outlive
// it.
class Workload {
 public:
  virtual ~Workload() = default;
  virtual std::vector<device::RunTimes> run(uint64_t runs) = 0;
  // Judges what the last run left, where the reference knows it.
  virtual void verify() {}

  // What the last run left, to be compared with other variants'. Nothing for a sequence.
  virtual std::optional<Footprint> footprint() { return std::nullopt; }

  Work work;     // its `perRun` is that of one run()
  Timing facts;  // those that no sample gives: the chain and the launch
  bool countsQueueing = false;
  uint64_t judgedWorkItems = 0;  // if the reference has run more than for the verdict
};

// The judged program is in the driver.
std::unique_ptr<Workload> workloadOf(const Recipe& recipe, const Judged& judged, BenchDevice& device);
std::unique_ptr<Workload> repeatedWorkload(const Repeated& method, const Work& work, const Judged& judged,
                                           BenchDevice& device);
std::unique_ptr<Workload> grownWorkload(const Recipe& recipe, const Judged& judged, BenchDevice& device);
std::unique_ptr<Workload> enlargedWorkload(const Recipe& recipe, const Judged& judged, BenchDevice& device);

}  // namespace clv::bench
