#include "runner/tools/bench/workload.h"

#include <fmt/core.h>

#include <chrono>

#include "runner/judge/judge.h"

namespace clv::bench {
namespace {

class Builds final : public Workload {
 public:
  Builds(const Work& stated, const Judged& judged, Station& station) : station_(station), judged_(judged) {
    work = stated;
  }

  std::vector<device::RunTimes> run(uint64_t runs) override {
    using Clock = std::chrono::steady_clock;
    const PlannedTrial& planned = judged_.plan->trials.front();
    std::vector<device::RunTimes> times;
    for (uint64_t run = 0; run < runs; ++run) {
      const Clock::time_point start = Clock::now();
      // A driver may remember the programs of its own process.
      station_.build(judged_, fmt::format("constant int build_number = {};\n", ++builds_));
      const device::Answer answer = station_.require(
          station_.driver().run(planned.trial, station_.secondsForRuns()), judged_.reading, Phase::Launch);
      times.push_back({.host = std::chrono::duration<double>(Clock::now() - start).count()});
      requireAllowed(planned, answer.reply.memory, "after a timed build", station_);
    }
    return times;
  }

 private:
  Station& station_;
  const Judged& judged_;
  uint64_t builds_ = 0;
};

class Transfers final : public Workload {
 public:
  Transfers(const device::TransferRequest& request, const Work& stated, Station& station)
      : station_(station), request_(request) {
    work = stated;
    if (request.bytes > station.device().description.profile.allocationBytes)
      throw NoFigure{{Verdict::Skip, Finding{"a buffer is larger than the device can allocate"}}};
  }

  std::vector<device::RunTimes> run(uint64_t runs) override { return ask(runs).times; }

  void verify() override {
    const std::optional<uint64_t> wrong = ask(0).firstWrongByte;
    if (!wrong) return;
    station_.rest();
    throw NoFigure{
        {Verdict::Fail,
         WrongValues{.count = 1, .first = {{.symptom = Symptom::LostInTransfer, .offset = *wrong}}},
         Phase::Transfer}};
  }

 private:
  device::Reply ask(uint64_t runs) {
    request_.runs = runs;
    return station_
        .require(station_.driver().transfer(request_, station_.secondsForRuns()), {}, Phase::Transfer)
        .reply;
  }

  Station& station_;
  device::TransferRequest request_;
};

}  // namespace

void requireAllowed(const PlannedTrial& planned, const std::vector<Bytes>& memory, const std::string& where,
                    Station& station, std::optional<std::string_view> printed) {
  WrongValues wrong = judge::findWrongValues(planned, memory, printed);
  if (wrong.count == 0) return;
  station.rest();
  wrong.occasion = where;
  throw NoFigure{{Verdict::Fail, std::move(wrong), Phase::Launch}};
}

std::unique_ptr<Workload> workloadOf(const Recipe& recipe, const Judged& judged, Station& station) {
  const auto& method = recipe.method;
  if (const auto* repeated = std::get_if<Repeated>(&method))
    return repeatedWorkload(*repeated, recipe.work, judged, station);
  if (std::holds_alternative<Grown>(method)) return grownWorkload(recipe, judged, station);
  if (std::holds_alternative<Enlarged>(method)) return enlargedWorkload(recipe, judged, station);
  if (const auto* transfer = std::get_if<device::TransferRequest>(&method))
    return std::make_unique<Transfers>(*transfer, recipe.work, station);
  return std::make_unique<Builds>(recipe.work, judged, station);
}

}  // namespace clv::bench
