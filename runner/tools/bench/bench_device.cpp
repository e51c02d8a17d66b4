#include "runner/tools/bench/bench_device.h"

#include <algorithm>
#include <bit>

#include "runner/device/devices.h"

namespace clv::bench {

BenchDevice::BenchDevice(const Device& device, size_t index, session::Settings settings)
    : settings_(std::move(settings)),
      target_(device, index),
      planner_(settings_.cache),
      session_(target_, planner_, device::driverOf(device, device::Threads::All), settings_.timeoutSeconds) {
  settings_.selection = {};
  settings_.keepsEveryPlan = true;
}

void BenchDevice::open() {
  constexpr uint64_t kLargestGroup = 256;
  if (groupSize_ != 0) return;
  session_.probeDevice();
  const Profile& profile = target_.profile();
  const uint64_t limit = std::min({kLargestGroup, profile.maxWorkGroupSize, profile.maxWorkItemSizes[0],
                                   session_.probeGroupSize().value_or(kLargestGroup)});
  groupSize_ = std::bit_floor(std::max<uint64_t>(limit, 1));
}

double BenchDevice::secondsForRuns() const {
  return settings_.timeoutSeconds *
         (description().type == "CPU" ? std::max(description().computeUnits, 1U) : 1);
}

Judged BenchDevice::judge(const Case& timed) {
  session::PlanStore plans;
  Judged judged{.record = std::move(session_.judge({timed}, settings_, plans).front())};
  const Outcome& outcome = judged.record.result.outcome;
  const bool showedNoFault = outcome.verdict == Verdict::Pass || outcome.verdict == Verdict::Undetermined;
  if (!showedNoFault || !outcome.measures) return judged;

  const auto& [key, plan] = plans.all().back();
  judged.plan = plan;
  judged.prepared = session_.prepare(timed.program);
  judged.request = {key.kernel, key.limits, settings_.seed, timed.launches};
  return judged;
}

void BenchDevice::build(const session::PreparedProgram& prepared) {
  session_.build(prepared,
                 settings_.timeoutSeconds * session::kPatienceOnRetry * session::timeoutsFor(prepared));
}

void BenchDevice::requireAllowed(const Judged& judged, const PlannedTrial& planned,
                                 const std::vector<Bytes>& memory, const std::string& occasion,
                                 std::optional<std::string_view> printed) {
  session_.requireAllowed(judged.prepared, judged.request, planned, {memory, printed}, occasion);
}

}  // namespace clv::bench
