// One benchmark on one device: judged, then timed as often as the harness asks.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runner/tools/bench/harness.h"
#include "runner/tools/bench/workload.h"

namespace clv::bench {

class Measurement {
 public:
  Measurement(std::string name, Recipe recipe, BenchDevice& device);

  // Judges the kernel, and leaves it warm on the device. Both as Registration has them.
  uint64_t prepare(uint64_t leastIterations);
  Figures measure(uint64_t iterations);
  // The device is about to serve another; prepare() gets it back.
  void leaveDevice();

  // With the figure of all runs so far, unless anything went wrong.
  Record record() const;
  std::optional<Footprint> takeFootprint() { return std::move(footprint_); }

 private:
  // As steps of the session. Whatever outcome they come to, other than a pass, ends the benchmark.
  void guarded(const std::function<void()>& act);
  void judge();
  void end(Outcome outcome);
  void start();
  void gaugeAccuracy();
  void warmUp();
  std::vector<double> sample(uint64_t runs);
  double runsPerIteration() const;
  Figures rowOf(const std::vector<double>& samples) const;

  std::string name_;
  Recipe recipe_;
  BenchDevice& device_;
  Judged judged_;
  bool isJudged_ = false, hasEnded_ = false;
  std::unique_ptr<Workload> workload_;
  double wallSecondsPerRun_ = 0, spentSeconds_ = 0;
  Timing timing_;                           // all but what the samples give
  uint64_t askedFor_ = 0, iterations_ = 0;  // what the harness last wanted at least, and what it gets
  std::optional<Footprint> footprint_;      // of a variant
  std::vector<double> samples_;             // seconds an iteration, since the harness last asked for more
};

}  // namespace clv::bench
