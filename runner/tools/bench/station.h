// One device with its driver and the reference, for one benchmark at a time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runner/session/unit_run.h"
#include "runner/tools/bench/benchmark.h"

namespace clv::bench {

// A case with its verdict. The rest is there only if it was launched and showed no fault.
struct Judged {
  Record record;
  std::shared_ptr<const Plan> plan;
  frontend::CompileRequest source;
  planner::Reading reading;
  planner::PlanRequest request;
};

// Ends a benchmark with this verdict.
struct NoFigure {
  Outcome outcome;
};

class Station {
 public:
  Station(Device device, size_t index, session::Settings settings);

  // Probes the device, once. Throws std::runtime_error if it cannot be used at all.
  void open();
  // Leaves its memory and its cores to another.
  void rest() { driver_.replaceWorker(); }

  const Device& device() const { return device_; }
  size_t index() const { return target_.index(); }
  // After open().
  uint64_t groupSize() const { return groupSize_; }
  device::Driver& driver() { return driver_; }
  planner::Planner& planner() { return planner_; }
  // The time limit of a request that may keep all of a CPU's cores busy.
  double secondsForRuns() const;

  // None if they cannot be read; judging says why.
  std::vector<std::string> kernelNamesOf(const source::WorkUnit& unit);
  Judged judge(const Recipe& recipe);
  // Throws NoFigure.
  void build(const Judged& judged, const std::string& addedText = "");
  // Throws NoFigure unless the request was done.
  device::Answer require(device::Answer answer, const planner::Reading& reading, Phase phase);

 private:
  Device device_;
  session::Settings settings_;
  session::Target target_;
  device::Driver driver_;
  planner::Planner planner_;
  uint64_t groupSize_ = 0;
};

}  // namespace clv::bench
