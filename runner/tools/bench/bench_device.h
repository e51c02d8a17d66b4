// One device with its session, for one benchmark at a time.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runner/session/session.h"

namespace clv::bench {

// A case with its verdict. The rest is there only if it was launched and showed no fault.
struct Judged {
  Record record;
  std::shared_ptr<const Plan> plan;
  session::PreparedProgram prepared;
  planner::PlanRequest request;
};

class BenchDevice {
 public:
  BenchDevice(const Device& device, size_t index, session::Settings settings);

  // Probes the device, once. Throws session::HostFault if it cannot be used at all.
  void open();

  session::Session& session() { return session_; }
  const DeviceDescription& description() const { return target_.device().description; }
  size_t index() const { return target_.index(); }
  // After open().
  uint64_t groupSize() const { return groupSize_; }
  // The time limit of a request that may keep all of a CPU's cores busy.
  double secondsForRuns() const;

  Judged judge(const Case& timed);

  // Steps of an attempt, which throw session::EarlyOutcome.
  void build(const session::PreparedProgram& prepared);
  // `occasion` follows the reason, unless `planned` allows this memory.
  void requireAllowed(const Judged& judged, const PlannedTrial& planned, const std::vector<Bytes>& memory,
                      const std::string& occasion, std::optional<std::string_view> printed = std::nullopt);

 private:
  session::Settings settings_;
  session::Target target_;
  planner::Planner planner_;
  session::Session session_;
  uint64_t groupSize_ = 0;
};

}  // namespace clv::bench
