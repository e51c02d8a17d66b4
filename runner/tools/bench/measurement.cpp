#include "runner/tools/bench/measurement.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "reference/numeric/float_general.h"
#include "runner/base/clock.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/text.h"
#include "runner/judge/accuracy.h"
#include "runner/model/wording.h"
#include "runner/session/blame.h"
#include "runner/store/benchmark_file.h"
#include "runner/store/figures.h"
#include "runner/tools/bench/samples.h"

namespace clv::bench {
namespace {

constexpr uint64_t kLeastSamples = 5, kLeastWarmUpRuns = 3, kMostWarmUpRuns = 64;
constexpr double kWarmUpSeconds = 0.02, kLongWarmUpSeconds = 0.2;
// Far below any time limit, however many runs the harness wants.
constexpr double kSecondsPerRequest = 0.1;

Timing summarised(Timing timing, const std::vector<double>& samples) {
  timing.seconds = store::medianOf(samples);
  timing.spread = spreadOf(samples);
  timing.samples = samples.size();
  return timing;
}

std::string labelOf(Verdict verdict, const Timing& timing) {
  std::string label = fmt::format("{}; {:.0f} {}", nameOf(verdict), timing.amount, timing.unit);
  if (timing.hostClock) label += "; host clock";
  if (timing.sampled > 0) label += "; checked on a sample";
  if (timing.launchUnchecked) label += "; unchecked at this size";
  return timing.launch.empty() ? label : label + "; " + text::printableLine(timing.launch);
}

}  // namespace

Measurement::Measurement(std::string name, Recipe recipe, BenchDevice& device)
    : name_(std::move(name)), recipe_(std::move(recipe)), device_(device) {
  // A transfer has no kernel, and is checked as it is timed.
  isJudged_ = std::holds_alternative<device::TransferRequest>(recipe_.method);
  judged_.record.result.outcome = {.verdict = Verdict::Pass, .trace = {.onlyWhenTimed = isJudged_}};
}

uint64_t Measurement::prepare(uint64_t leastIterations) {
  if (!workload_) guarded([] {});
  // The harness drops what came before a greater count, and aborts unless its repetitions all have the same.
  if (std::exchange(askedFor_, leastIterations) != leastIterations) {
    samples_.clear();
    iterations_ =
        std::max(leastIterations, hasEnded_ ? 0 : static_cast<uint64_t>(kLeastSamples / runsPerIteration()));
  }
  return iterations_;
}

void Measurement::leaveDevice() { workload_.reset(); }

void Measurement::guarded(const std::function<void()>& act) {
  const Clock::time_point began = Clock::now();
  if (!isJudged_) judge();
  if (!hasEnded_) {
    bool isFirst = true;
    Outcome outcome = device_.session().confirm([&](double /*patience*/) {
      if (!std::exchange(isFirst, false)) workload_.reset();
      if (!workload_) start();
      act();
      return Outcome{Verdict::Pass};
    });
    Outcome& judged = judged_.record.result.outcome;
    if (outcome.verdict != Verdict::Pass) {
      end(std::move(outcome));
    } else if (outcome.flaky) {
      judged = session::outcomeOfRetry(*outcome.firstAttempt, judged);
    }
  }
  spentSeconds_ += secondsSince(began);
}

void Measurement::judge() {
  judged_ = device_.judge(recipe_.timed);
  isJudged_ = true;
  hasEnded_ = !judged_.plan;
}

void Measurement::end(Outcome outcome) {
  Outcome& judged = judged_.record.result.outcome;
  outcome.measures = judged.measures;
  outcome.details.options = judged.details.options;
  if (outcome.trace.trials.empty()) {
    outcome.trace = judged.trace;
    if (isDriverFault(outcome.verdict)) outcome.trace.onlyWhenTimed = true;
  }
  judged = std::move(outcome);
  hasEnded_ = true;
  workload_.reset();
}

void Measurement::start() {
  if (judged_.plan) device_.build(judged_.prepared);
  if (recipe_.gauged && !judged_.record.result.outcome.accuracy) gaugeAccuracy();
  workload_ = workloadOf(recipe_, judged_, device_);
  if (std::optional<Measures>& measures = judged_.record.result.outcome.measures)
    measures->workItems = std::max(measures->workItems, workload_->judgedWorkItems);
  warmUp();
  if (recipe_.isVariant) footprint_ = workload_->footprint();
}

void Measurement::gaugeAccuracy() {
  std::optional<judge::AccuracyMeter> meter = judge::AccuracyMeter::forBuiltin(
      *recipe_.gauged->builtin, recipe_.gauged->signature, judged_.prepared.reading.floats);
  if (!meter) return;
  PlannedTrial planned = judged_.plan->trials.back();
  device::Answer answer =
      device_.session().ask(judged_.prepared, Phase::Launch, planned.trial, device_.secondsForRuns());
  std::vector<Bytes>& memory = answer.reply.memory;
  device_.requireAllowed(judged_, planned, memory, "when the launch was run again");
  planned.allowed.erase(planned.allowed.begin());
  memory.erase(memory.begin());
  meter->add(planned, memory);
  std::optional<Accuracy>& accuracy = judged_.record.result.outcome.accuracy = meter->result();
  if (!accuracy || !recipe_.gauged->isDivision) return;
  accuracy->builtin = "divide";
  accuracy->allowed = divisionUlps(kF32, judged_.prepared.reading.floats);
}

void Measurement::warmUp() {
  // The first run may compile the kernel, or touch its memory for the first time.
  workload_->run(1);
  workload_->verify();
  const Clock::time_point began = Clock::now();
  std::vector<device::RunTimes> times = workload_->run(1);
  while (times.size() < kMostWarmUpRuns &&
         secondsSince(began) < (times.size() < kLeastWarmUpRuns ? kLongWarmUpSeconds : kWarmUpSeconds))
    times.push_back(workload_->run(1).front());
  wallSecondsPerRun_ = secondsSince(began) / static_cast<double>(times.size());

  const Work& work = workload_->work;
  timing_ = workload_->facts;
  timing_.amount = work.perIteration > 0 ? work.perIteration : work.perRun;
  timing_.unit = work.unit;
  timing_.hostClock = !eventsAreCredible(times);
}

double Measurement::runsPerIteration() const { return timing_.amount / workload_->work.perRun; }

std::vector<double> Measurement::sample(uint64_t runs) {
  const auto mostPerRequest = static_cast<uint64_t>(std::max(kSecondsPerRequest / wallSecondsPerRun_, 1.0));
  std::vector<double> samples;
  while (samples.size() < runs) {
    for (const device::RunTimes& run : workload_->run(std::min(mostPerRequest, runs - samples.size()))) {
      const double byEvents = workload_->countsQueueing ? run.queued : run.running;
      samples.push_back((timing_.hostClock || byEvents == 0 ? run.host : byEvents) * runsPerIteration());
    }
  }
  workload_->verify();
  return samples;
}

Figures Measurement::measure(uint64_t iterations) {
  Figures row;
  guarded([&] {
    const auto needed =
        static_cast<uint64_t>(std::ceil(static_cast<double>(iterations) * runsPerIteration()));
    const std::vector<double> samples = sample(std::max(needed, kLeastSamples));
    samples_.insert(samples_.end(), samples.begin(), samples.end());
    row = rowOf(samples);
  });
  const Outcome& outcome = judged_.record.result.outcome;
  if (!hasEnded_) return row;
  row.fields = store::benchmarkFieldsOf(outcome, std::nullopt);
  row.error = text::printableLine(verdictAndReasonOf(outcome));
  return row;
}

Figures Measurement::rowOf(const std::vector<double>& samples) const {
  const Outcome& outcome = judged_.record.result.outcome;
  const Timing timing = summarised(timing_, samples);
  Figures row{.label = labelOf(outcome.verdict, timing),
              .fields = store::benchmarkFieldsOf(outcome, timing),
              .seconds = timing.seconds,
              .flops = timing.amount * workload_->work.flopsEach,
              .counters = {{"spread", timing.spread}, {"samples", static_cast<double>(timing.samples)}}};
  (timing.unit == "bytes" ? row.bytes : row.items) = timing.amount;
  if (timing.chain > 0)
    row.counters.insert({{"chain", static_cast<double>(timing.chain)}, {"growth", timing.growth}});
  if (outcome.accuracy && outcome.accuracy->unit == "ulp") {
    row.counters["max_ulps"] = outcome.accuracy->worst;
    if (outcome.accuracy->allowed) row.counters["allowed_ulps"] = *outcome.accuracy->allowed;
  }
  return row;
}

Record Measurement::record() const {
  Record record = judged_.record;
  record.result.id = name_;
  record.result.device = device_.index();
  record.seconds = spentSeconds_;
  record.status = statusOf(record.result.outcome);
  if (!hasEnded_ && !samples_.empty()) record.result.outcome.timing = summarised(timing_, samples_);
  return record;
}

}  // namespace clv::bench
