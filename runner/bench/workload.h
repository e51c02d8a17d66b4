// Something that is ready on the device, to be run again and again.
#pragma once

#include <memory>
#include <vector>

#include "runner/bench/station.h"

namespace clv::bench {

// Whatever goes wrong on the device throws NoFigure. The station and the judged case must outlive it.
class Workload {
 public:
  virtual ~Workload() = default;
  virtual std::vector<device::RunTimes> run(uint64_t runs) = 0;
  // Judges what the last run left, where the reference knows it.
  virtual void verify() {}

  Work work;           // its `perRun` is that of one run()
  uint64_t chain = 0;  // as judge::Timing has them
  double growth = 0;
  bool countsQueueing = false;
  uint64_t judgedWorkItems = 0;  // if the reference has run more than for the verdict
};

// The judged program is in the driver.
std::unique_ptr<Workload> workloadOf(const Recipe& recipe, const Judged& judged, Station& station);
std::unique_ptr<Workload> repeatedWorkload(const Repeated& method, const Work& work, const Judged& judged,
                                           Station& station);

// Throws NoFigure, with `where` after the reason, unless `planned` allows this memory.
void requireAllowed(const launch::PlannedTrial& planned, const std::vector<launch::Bytes>& memory,
                    const std::string& where, Station& station);

}  // namespace clv::bench
