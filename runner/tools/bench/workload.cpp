#include "runner/tools/bench/workload.h"

#include <fmt/core.h>

#include <chrono>

#include "runner/base/clock.h"
#include "runner/judge/judge.h"

namespace clv::bench {
namespace {

class Builds final : public Workload {
 public:
  Builds(const Work& stated, const Judged& judged, BenchDevice& device) : device_(device), judged_(judged) {
    work = stated;
  }

  std::vector<device::RunTimes> run(uint64_t runs) override {
    const PlannedTrial& planned = judged_.plan->trials.front();
    std::vector<device::RunTimes> times;
    for (uint64_t run = 0; run < runs; ++run) {
      // A driver may remember the programs of its own process.
      session::PreparedProgram unseen = judged_.prepared;
      unseen.request.source += fmt::format("constant int build_number = {};\n", ++builds_);
      const Clock::time_point start = Clock::now();
      device_.build(unseen);
      const device::Answer answer =
          device_.session().ask(unseen, Phase::Launch, planned.trial, device_.secondsForRuns());
      times.push_back({.host = secondsSince(start)});
      device_.requireAllowed(judged_, planned, answer.reply.memory, "after a timed build");
    }
    return times;
  }

 private:
  BenchDevice& device_;
  const Judged& judged_;
  uint64_t builds_ = 0;
};

class Transfers final : public Workload {
 public:
  Transfers(const device::TransferRequest& request, const Work& stated, BenchDevice& device)
      : device_(device), request_(request) {
    work = stated;
    request_.device = device.description().index;
    if (request.bytes > device.description().profile.allocationBytes)
      throw session::EarlyOutcome{
          {Verdict::Skip, Finding{"a buffer is larger than the device can allocate"}}};
  }

  std::vector<device::RunTimes> run(uint64_t runs) override { return ask(runs).times; }

  void verify() override {
    const std::optional<uint64_t> wrong = ask(0).firstWrongByte;
    if (!wrong) return;
    const WrongValue lost{.symptom = Symptom::LostInTransfer, .offset = *wrong};
    throw session::EarlyOutcome{device_.session().faultOf({.count = 1, .first = {lost}}, Phase::Transfer)};
  }

 private:
  device::Reply ask(uint64_t runs) {
    request_.runs = runs;
    return device_.session().ask({}, Phase::Transfer, request_, device_.secondsForRuns()).reply;
  }

  BenchDevice& device_;
  device::TransferRequest request_;
};

}  // namespace

std::unique_ptr<Workload> workloadOf(const Recipe& recipe, const Judged& judged, BenchDevice& device) {
  const auto& method = recipe.method;
  if (const auto* repeated = std::get_if<Repeated>(&method))
    return repeatedWorkload(*repeated, recipe.work, judged, device);
  if (std::holds_alternative<Grown>(method)) return grownWorkload(recipe, judged, device);
  if (std::holds_alternative<Enlarged>(method)) return enlargedWorkload(recipe, judged, device);
  if (const auto* transfer = std::get_if<device::TransferRequest>(&method))
    return std::make_unique<Transfers>(*transfer, recipe.work, device);
  return std::make_unique<Builds>(recipe.work, judged, device);
}

}  // namespace clv::bench
