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

// The machine's budget for a pattern's large launch, most of which are beyond it, and get a sample.
constexpr uint64_t kStepsForPattern = 12'000'000;

bool mayChange(const AllowedMemory& allowed) { return !allowed.written.empty() || allowed.openBytes > 0; }

// Each run must start from the contents for which the launch is defined.
device::StageRequest stageOf(Trial trial, const PlannedTrial& like) {
  if (like.trial.needsFreshProgram) {
    throw session::EarlyOutcome{
        {Verdict::Unsupported,
         Finding{"the kernel changes variables at program scope, so its launch cannot be repeated"}}};
  }
  device::StageRequest request{.trial = std::move(trial)};
  for (const AllowedMemory& allowed : like.allowed) request.resets.push_back(mayChange(allowed) ? 1 : 0);
  request.resets.resize(request.trial.memory.size(), 1);
  return request;
}

// What the launch writes, and the whole of each buffer that it does not.
double bytesMovedBy(const PlannedTrial& planned) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < planned.trial.memory.size(); ++i) {
    const MemoryObject& object = planned.trial.memory[i];
    if (i < planned.allowed.size() && !planned.allowed[i].written.empty() && !planned.sampled) {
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

// One that the machine has run, whole or on a sample.
class CheckedLaunch final : public Workload {
 public:
  CheckedLaunch(Plan plan, const Judged& judged, BenchDevice& device)
      : device_(device), judged_(judged), plan_(std::move(plan)) {
    const PlannedTrial& planned = onlyTrialOf(plan_);
    facts.sampled = planned.sampled.value_or(0);
    seconds_ = device.secondsForRuns() * session::timeoutsFor(judged.prepared, planned.steps);
    naming([&] { ask(stageOf(planned.trial, planned)); });
  }

  const Plan& plan() const { return plan_; }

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
    return device_.session().ask(judged_.prepared, Phase::TimedLaunch, request, seconds_,
                                 plan_.sampled ? session::Assurance::None : session::Assurance::Whole);
  }

  // A fault is recorded with the launch that shows it, for `repro`.
  void naming(const std::function<void()>& act) {
    try {
      act();
    } catch (session::EarlyOutcome& trouble) {
      if (!trouble.outcome.details.launch) trouble.outcome.details.launch = plan_.trials.front().spec;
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

// One of which the machine cannot even run a sample, such as a sequence.
class UncheckedLaunch final : public Workload {
 public:
  UncheckedLaunch(const Recipe& recipe, const planner::PlanRequest& request, const Judged& judged,
                  BenchDevice& device)
      : device_(device), judged_(judged) {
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
  planner::GrowRequest request{judged.request, /*lengthensLoops=*/!recipe.isVariant};
  request.plan.maySample = true;
  auto launch = std::make_unique<CheckedLaunch>(
      device.session().planner().grow(judged.prepared.request, request), judged, device);
  const Plan& plan = launch->plan();
  const PlannedTrial& planned = plan.trials.front();
  const uint64_t workItems =
      planned.sampled ? planned.trial.launches.front().range.workItems() : plan.workItems;
  launch->work = workOf(recipe.work, planned, workItems, recipe.isVariant);
  launch->facts.launch = sizesOf(planned);
  launch->judgedWorkItems = plan.workItems;
  return launch;
}

std::unique_ptr<Workload> enlargedWorkload(const Recipe& recipe, const Judged& judged, BenchDevice& device) {
  planner::PlanRequest request = judged.request;
  request.specs = std::get<Enlarged>(recipe.method).specs;
  request.specs.resize(1);
  request.fixedSteps = kStepsForPattern;
  request.maySample = true;
  // A plan of this size would crowd the cache.
  Plan plan = request.specs.front().isSequence()
                  ? Plan{}
                  : device.session().planner().grow(judged.prepared.request, {request});
  if (plan.outlook != Plan::Outlook::Pass && plan.outlook != Plan::Outlook::Undefined)
    return std::make_unique<UncheckedLaunch>(recipe, request, judged, device);
  auto launch = std::make_unique<CheckedLaunch>(std::move(plan), judged, device);
  const Trial& trial = launch->plan().trials.front().trial;
  launch->work = workOf(recipe.work, {.trial = trial}, trial.launches.front().range.workItems(), true);
  return launch;
}

}  // namespace clv::bench
