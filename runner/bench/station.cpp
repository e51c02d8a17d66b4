#include "runner/bench/station.h"

#include <algorithm>
#include <bit>

#include "runner/pipeline/cases.h"
#include "runner/pipeline/includes.h"
#include "runner/pipeline/outcomes.h"
#include "runner/pipeline/preparation.h"

namespace clv::bench {
namespace {

constexpr uint64_t kLargestGroup = 256;

}  // namespace

Station::Station(device::Device device, size_t index, pipeline::Settings settings)
    : device_(std::move(device)),
      settings_(std::move(settings)),
      target_(device_, index),
      driver_(device_.library, device_.description.index),
      oracle_(settings_.cache) {
  driver_.liftThreadLimit();
}

void Station::open() {
  if (groupSize_ != 0) return;
  Profile& profile = device_.description.profile;
  try {
    device::probeBehaviour(driver_, profile, settings_.timeoutSeconds);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(device_.name + ": " + error.what());
  }
  // A kernel's limit can be far below its device's.
  uint64_t limit = std::min({kLargestGroup, profile.maxWorkGroupSize, profile.maxWorkItemSizes[0]});
  if (driver_
          .build("kernel void clverdict_probe(global int* out) { *out = 1; }", {}, settings_.timeoutSeconds)
          .done()) {
    const device::Answer answer = driver_.limits({"clverdict_probe"}, settings_.timeoutSeconds);
    if (answer.done()) limit = std::min(limit, answer.reply.limits.maxGroupSize);
  }
  groupSize_ = std::bit_floor(std::max<uint64_t>(limit, 1));
}

double Station::secondsForRuns() const {
  const device::Description& description = device_.description;
  return settings_.timeoutSeconds * (description.type == "CPU" ? std::max(description.computeUnits, 1U) : 1);
}

std::vector<std::string> Station::kernelNamesOf(const dataset::WorkUnit& unit) {
  if (unit.problem || !unit.members.empty()) return {};
  open();
  frontend::CompileRequest request{unit.path, unit.source, unit.options, target_.profile()};
  oracle::Reading reading;
  try {
    pipeline::readWithDeviceMacros(request, reading, oracle_, [&](const std::set<std::string>& names) {
      return target_.macros(names, reading.facts.driverOptions, driver_, settings_.timeoutSeconds);
    });
  } catch (const oracle::Failure&) {
    return {};
  }
  return reading.facts.kernelNames;
}

Judged Station::judge(const Recipe& recipe) {
  pipeline::Task task{recipe.unit};
  const dataset::WorkUnit& unit = task.unit;
  if (!unit.problem && unit.members.empty())
    task.program = std::make_shared<store::Program>(pipeline::programOf(unit));
  pipeline::Settings settings = settings_;
  settings.selection = {};
  // An id has its glob characters escaped, so it matches itself alone.
  if (!recipe.caseId.empty()) settings.selection.filters = {recipe.caseId};
  pipeline::PlanStore plans;
  std::vector<store::Record> records =
      pipeline::runUnit(task, {settings, target_, driver_, oracle_, plans, true});
  if (records.empty()) throw NoFigure{{judge::Verdict::Error, "the source no longer has this kernel"}};

  Judged judged{.record = std::move(records.front())};
  const judge::Outcome& outcome = judged.record.result.outcome;
  const bool showedNoFault =
      outcome.verdict == judge::Verdict::Pass || outcome.verdict == judge::Verdict::Undetermined;
  if (!showedNoFault || !outcome.measures) return judged;
  const auto& [key, plan] = plans.all().back();
  judged.plan = plan;
  judged.source = {unit.path, unit.source, unit.options, key.profile, key.macros};
  judged.reading = oracle_.read(judged.source);
  judged.request = {key.kernel, key.limits, settings_.seed, pipeline::pinsFor(unit, key.kernel)};
  return judged;
}

void Station::build(const Judged& judged, const std::string& addedText) {
  const double seconds = settings_.timeoutSeconds * pipeline::kPatienceOnRetry *
                         pipeline::timeoutsFor(judged.source, judged.reading, 0);
  const device::Answer answer =
      driver_.build(judged.source.source + addedText, judged.reading.facts.driverOptions, seconds);
  if (answer.done()) return;
  driver_.replaceWorker();
  throw NoFigure{pipeline::outcomeOfFailedBuild(answer, judged.reading, std::nullopt)};
}

device::Answer Station::require(device::Answer answer, const oracle::Reading& reading,
                                const std::string& activity) {
  if (answer.done()) return answer;
  driver_.replaceWorker();
  throw NoFigure{pipeline::outcomeOfFailedCall(answer, reading, activity)};
}

}  // namespace clv::bench
