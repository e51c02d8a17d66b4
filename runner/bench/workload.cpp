#include "runner/bench/workload.h"

#include <fmt/core.h>

#include <chrono>

#include "runner/judge/judge.h"
#include "runner/launch/attempt.h"
#include "runner/pipeline/outcomes.h"
#include "runner/pipeline/preparation.h"
#include "runner/pipeline/trace.h"

namespace clv::bench {
namespace {

using judge::Verdict;

// Each run must start from the contents for which the launch is defined.
device::StageRequest stageOf(launch::Trial trial, const launch::PlannedTrial& like) {
  if (like.trial.needsFreshProgram) {
    throw NoFigure{{Verdict::Unsupported,
                    "the kernel changes variables at program scope, so its launch cannot be repeated"}};
  }
  device::StageRequest request{.trial = std::move(trial)};
  for (const launch::AllowedMemory& allowed : like.allowed)
    request.resets.push_back(allowed.written.empty() ? 0 : 1);
  request.resets.resize(request.trial.memory.size(), 1);
  return request;
}

double bufferBytesOf(const launch::Trial& trial) {
  double bytes = 0;
  for (const launch::MemoryObject& object : trial.memory)
    bytes += static_cast<double>(object.contents.size() -
                                 (object.image ? 0 : std::min(launch::kGuardBytes, object.contents.size())));
  return bytes;
}

Work workOf(const Work& stated, const launch::Trial& trial, uint64_t workItems, bool countsBytes) {
  if (stated.perRun > 0) return stated;
  if (const double bytes = bufferBytesOf(trial); countsBytes && bytes > 0) return {"bytes", bytes};
  return {"work-items", static_cast<double>(std::max<uint64_t>(workItems, 1))};
}

const launch::PlannedTrial& onlyTrialOf(const launch::Plan& plan) {
  if (plan.trials.empty()) throw NoFigure{pipeline::outcomeOf(plan)};
  return plan.trials.front();
}

class GrownLaunch final : public Workload {
 public:
  GrownLaunch(const Recipe& recipe, const Judged& judged, Station& station)
      : station_(station), judged_(judged), plan_(station.oracle().grow(judged.source, judged.request)) {
    const launch::PlannedTrial& planned = onlyTrialOf(plan_);
    work = workOf(recipe.work, planned.trial, plan_.workItems, recipe.isVariant);
    judgedWorkItems = plan_.workItems;
    seconds_ = station.secondsForRuns() * pipeline::timeoutsFor(judged.source, judged.reading, planned.steps);
    naming([&] { require(station.driver().stage(stageOf(planned.trial, planned), seconds_)); });
  }

  std::vector<device::RunTimes> run(uint64_t runs) override {
    std::vector<device::RunTimes> times;
    naming([&] { times = require(station_.driver().time({.runs = runs}, seconds_)).reply.times; });
    return times;
  }

  void verify() override {
    naming([&] {
      const device::Answer answer = require(station_.driver().time({.runs = 0, .copyToRead = 0}, seconds_));
      requireAllowed(plan_.trials.front(), answer.reply.memory, "in the timed launch", station_);
    });
  }

 private:
  device::Answer require(device::Answer answer) {
    return station_.require(std::move(answer), judged_.reading, "running the timed launch");
  }

  // A fault is recorded with the launch that shows it, for `repro`.
  void naming(const std::function<void()>& act) {
    try {
      act();
    } catch (NoFigure& trouble) {
      trouble.outcome.details.launch = plan_.trials.front().description;
      trouble.outcome.trace = {true, {plan_.trials.front().description}, pipeline::inputsHashOf(plan_)};
      throw;
    }
  }

  Station& station_;
  const Judged& judged_;
  launch::Plan plan_;
  double seconds_ = 0;
};

class EnlargedLaunch final : public Workload {
 public:
  EnlargedLaunch(const Enlarged& method, const Work& stated, const Judged& judged, Station& station)
      : station_(station), judged_(judged) {
    oracle::PlanRequest request = judged.request;
    request.pins = method.pins;
    launch::Plan plan = station.oracle().stage(judged.source, request);
    const launch::Trial& trial = onlyTrialOf(plan).trial;
    work = workOf(stated, trial, trial.launches.front().range.workItems(), true);
    require(station.driver().stage(stageOf(std::move(plan.trials.front().trial), judged.plan->trials.front()),
                                   station.secondsForRuns()));
  }

  std::vector<device::RunTimes> run(uint64_t runs) override {
    return require(station_.driver().time({.runs = runs}, station_.secondsForRuns())).reply.times;
  }

 private:
  // The reference has not finished this launch, so the driver cannot be blamed for it.
  device::Answer require(device::Answer answer) {
    try {
      return station_.require(std::move(answer), judged_.reading, "running the timed launch");
    } catch (NoFigure& trouble) {
      judge::Outcome& outcome = trouble.outcome;
      if (outcome.verdict == Verdict::Timeout) {
        outcome.verdict = Verdict::Skip;
        outcome.reason = "so large a launch may need a larger --timeout; " + outcome.reason;
      } else if (judge::isDriverFault(outcome.verdict)) {
        outcome.verdict = Verdict::Undetermined;
        outcome.reason += ", which is too large for the reference";
      }
      throw;
    }
  }

  Station& station_;
  const Judged& judged_;
};

class Builds final : public Workload {
 public:
  Builds(const Work& stated, const Judged& judged, Station& station) : station_(station), judged_(judged) {
    work = stated;
  }

  std::vector<device::RunTimes> run(uint64_t runs) override {
    using Clock = std::chrono::steady_clock;
    const launch::PlannedTrial& planned = judged_.plan->trials.front();
    std::vector<device::RunTimes> times;
    for (uint64_t run = 0; run < runs; ++run) {
      const Clock::time_point start = Clock::now();
      // A driver may remember the programs of its own process.
      station_.build(judged_, fmt::format("constant int build_number = {};\n", ++builds_));
      const device::Answer answer =
          station_.require(station_.driver().run(planned.trial, station_.secondsForRuns()), judged_.reading,
                           "running a launch");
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
      throw NoFigure{{Verdict::Skip, "a buffer is larger than the device can allocate"}};
  }

  std::vector<device::RunTimes> run(uint64_t runs) override { return ask(runs).times; }

  void verify() override {
    const std::optional<uint64_t> wrong = ask(0).firstWrongByte;
    if (!wrong) return;
    station_.rest();
    throw NoFigure{{Verdict::Fail, fmt::format("byte {} did not arrive as it was sent", *wrong)}};
  }

 private:
  device::Reply ask(uint64_t runs) {
    request_.runs = runs;
    return station_
        .require(station_.driver().transfer(request_, station_.secondsForRuns()), {}, "moving a buffer")
        .reply;
  }

  Station& station_;
  device::TransferRequest request_;
};

}  // namespace

void requireAllowed(const launch::PlannedTrial& planned, const std::vector<launch::Bytes>& memory,
                    const std::string& where, Station& station) {
  const judge::Mismatches wrong = judge::findMismatches(planned, memory, std::nullopt);
  if (wrong.count == 0) return;
  station.rest();
  throw NoFigure{{.verdict = Verdict::Fail,
                  .reason = wrong.summary() + ", " + where,
                  .details = {.mismatches = wrong.first}}};
}

std::unique_ptr<Workload> workloadOf(const Recipe& recipe, const Judged& judged, Station& station) {
  const auto& method = recipe.method;
  if (const auto* repeated = std::get_if<Repeated>(&method))
    return repeatedWorkload(*repeated, recipe.work, judged, station);
  if (std::holds_alternative<Grown>(method)) return std::make_unique<GrownLaunch>(recipe, judged, station);
  if (const auto* enlarged = std::get_if<Enlarged>(&method))
    return std::make_unique<EnlargedLaunch>(*enlarged, recipe.work, judged, station);
  if (const auto* transfer = std::get_if<device::TransferRequest>(&method))
    return std::make_unique<Transfers>(*transfer, recipe.work, station);
  return std::make_unique<Builds>(recipe.work, judged, station);
}

}  // namespace clv::bench
