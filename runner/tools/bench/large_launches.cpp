// The workloads of a Grown and of an Enlarged: one launch or sequence, larger than the one that was judged.
#include <fmt/format.h>

#include "reference/plan/directives.h"
#include "reference/search/attempt.h"
#include "runner/session/blame.h"
#include "runner/session/time_limits.h"
#include "runner/session/trace.h"
#include "runner/tools/bench/workload.h"

namespace clv::bench {
namespace {

// Each run must start from the contents for which the launch is defined.
device::StageRequest stageOf(Trial trial, const PlannedTrial& like) {
  if (like.trial.needsFreshProgram) {
    throw session::EarlyOutcome{
        {Verdict::Unsupported,
         Finding{"the kernel changes variables at program scope, so its launch cannot be repeated"}}};
  }
  device::StageRequest request{.trial = std::move(trial)};
  for (const AllowedMemory& allowed : like.allowed) request.resets.push_back(allowed.written.empty() ? 0 : 1);
  request.resets.resize(request.trial.memory.size(), 1);
  return request;
}

// What the launch writes, and the whole of each buffer that it does not.
double bytesMovedBy(const PlannedTrial& planned) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < planned.trial.memory.size(); ++i) {
    const MemoryObject& object = planned.trial.memory[i];
    if (i < planned.allowed.size() && !planned.allowed[i].written.empty()) {
      for (const ByteRange& range : planned.allowed[i].written) bytes += range.end - range.begin;
    } else {
      bytes += object.contents.size() - (object.image ? 0 : search::kGuardBytes);
    }
  }
  return static_cast<double>(bytes);
}

Work workOf(const Work& stated, const PlannedTrial& planned, uint64_t workItems, bool countsBytes) {
  if (stated.perRun > 0) return stated;
  if (const double bytes = bytesMovedBy(planned); countsBytes && bytes > 0) return {"bytes", bytes};
  return {"work-items", static_cast<double>(std::max<uint64_t>(workItems, 1))};
}

// Empty for a sequence, which is never grown.
std::string sizesOf(const PlannedTrial& planned) {
  const LaunchSpec& spec = planned.spec;
  if (spec.isSequence()) return "";
  std::string text = fmt::format("global={} local={}", fmt::join(spec.global, ","),
                                 spec.localIsNull ? "null" : fmt::to_string(fmt::join(spec.local, ",")));
  for (const auto& [name, argument] : spec.arguments) {
    if (!argument.content || argument.count || argument.content->values.size() != 1) continue;
    const std::string& value = argument.content->values.front();
    if (value.find_first_not_of("-0123456789") == std::string::npos)
      text += fmt::format(" {}={}", name, value);
  }
  return text;
}

const PlannedTrial& onlyTrialOf(const Plan& plan) {
  if (plan.trials.empty()) throw session::EarlyOutcome{session::outcomeOf(plan)};
  return plan.trials.front();
}

class GrownLaunch final : public Workload {
 public:
  GrownLaunch(const Recipe& recipe, const Judged& judged, BenchDevice& device)
      : device_(device),
        judged_(judged),
        plan_(device.session().planner().grow(judged.prepared.request,
                                              {judged.request, /*lengthensLoops=*/!recipe.isVariant})) {
    const PlannedTrial& planned = onlyTrialOf(plan_);
    work = workOf(recipe.work, planned, plan_.workItems, recipe.isVariant);
    facts.launch = sizesOf(planned);
    judgedWorkItems = plan_.workItems;
    seconds_ = device.secondsForRuns() * session::timeoutsFor(judged.prepared, planned.steps);
    naming([&] { ask(stageOf(planned.trial, planned)); });
  }

  std::vector<device::RunTimes> run(uint64_t runs) override {
    std::vector<device::RunTimes> times;
    naming([&] {
      device::Answer answer = ask(device::TimeRequest{.runs = runs});
      times = std::move(answer.reply.times);
      printed_.reset();
      if (runs == 1 && judged_.prepared.reading.facts.usesPrintf) printed_ = std::move(answer.standardOutput);
    });
    return times;
  }

  void verify() override {
    naming([&] {
      device_.requireAllowed(judged_, plan_.trials.front(), read(), "in the timed launch", printed_);
    });
  }

  std::optional<Footprint> footprint() override {
    const PlannedTrial& planned = plan_.trials.front();
    return Footprint::of(planned.trial, planned.allowed, read());
  }

 private:
  std::vector<Bytes> read() { return ask(device::TimeRequest{.runs = 0, .copyToRead = 0}).reply.memory; }

  device::Answer ask(const device::Request& request) {
    return device_.session().ask(judged_.prepared, Phase::TimedLaunch, request, seconds_);
  }

  // A fault is recorded with the launch that shows it, for `repro`.
  void naming(const std::function<void()>& act) {
    try {
      act();
    } catch (session::EarlyOutcome& trouble) {
      trouble.outcome.details.launch = plan_.trials.front().spec;
      trouble.outcome.trace = {true, {plan_.trials.front().spec}, plan_.inputsHash};
      throw;
    }
  }

  BenchDevice& device_;
  const Judged& judged_;
  Plan plan_;
  double seconds_ = 0;
  std::optional<std::string> printed_;  // by the last run, if it was asked for alone
};

class EnlargedLaunch final : public Workload {
 public:
  EnlargedLaunch(const Recipe& recipe, const Judged& judged, BenchDevice& device)
      : device_(device), judged_(judged) {
    planner::PlanRequest request = judged.request;
    request.specs = std::get<Enlarged>(recipe.method).specs;
    planned_ = onlyTrialOf(device.session().planner().stage(judged.prepared.request, request));
    work = workOf(recipe.work, planned_, planned_.trial.launches.front().range.workItems(), true);
    facts.launchUnchecked = true;
    ask(stageOf(planned_.trial, judged.plan->trials.front()));
  }

  std::optional<Footprint> footprint() override {
    return Footprint::of(planned_.trial, judged_.plan->trials.front().allowed,
                         ask(device::TimeRequest{.runs = 0, .copyToRead = 0}).reply.memory);
  }

  std::vector<device::RunTimes> run(uint64_t runs) override {
    return ask(device::TimeRequest{.runs = runs}).reply.times;
  }

 private:
  device::Answer ask(const device::Request& request) {
    return device_.session().ask(judged_.prepared, Phase::TimedLaunch, request, device_.secondsForRuns(),
                                 session::Assurance::None);
  }

  BenchDevice& device_;
  const Judged& judged_;
  PlannedTrial planned_;
};

}  // namespace

std::unique_ptr<Workload> grownWorkload(const Recipe& recipe, const Judged& judged, BenchDevice& device) {
  return std::make_unique<GrownLaunch>(recipe, judged, device);
}

std::unique_ptr<Workload> enlargedWorkload(const Recipe& recipe, const Judged& judged, BenchDevice& device) {
  return std::make_unique<EnlargedLaunch>(recipe, judged, device);
}

}  // namespace clv::bench
