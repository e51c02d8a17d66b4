#include "runner/tools/bench/station.h"

#include <algorithm>
#include <bit>

#include "runner/session/cases.h"
#include "runner/session/includes.h"
#include "runner/session/outcomes.h"
#include "runner/session/preparation.h"

namespace clv::bench {
namespace {

constexpr uint64_t kLargestGroup = 256;

}  // namespace

Station::Station(Device device, size_t index, session::Settings settings)
    : device_(std::move(device)),
      settings_(std::move(settings)),
      target_(device_, index),
      driver_(device_.library, device_.description.index),
      planner_(settings_.cache) {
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
  const DeviceDescription& description = device_.description;
  return settings_.timeoutSeconds * (description.type == "CPU" ? std::max(description.computeUnits, 1U) : 1);
}

std::vector<std::string> Station::kernelNamesOf(const source::WorkUnit& unit) {
  if (unit.problem || !unit.members.empty()) return {};
  open();
  frontend::CompileRequest request{unit.path, unit.source, unit.options, target_.profile()};
  planner::Reading reading;
  try {
    session::readWithDeviceMacros(request, reading, planner_, [&](const std::set<std::string>& names) {
      return target_.macros(names, reading.facts.driverOptions, driver_, settings_.timeoutSeconds);
    });
  } catch (const planner::Failure&) {
    return {};
  }
  return reading.facts.kernelNames;
}

Judged Station::judge(const Recipe& recipe) {
  session::Task task{recipe.unit};
  const source::WorkUnit& unit = task.unit;
  if (!unit.problem && unit.members.empty())
    task.program = std::make_shared<Program>(session::programOf(unit));
  session::Settings settings = settings_;
  settings.selection = {};
  // An id has its glob characters escaped, so it matches itself alone.
  if (!recipe.caseId.empty()) settings.selection.filters = {recipe.caseId};
  session::PlanStore plans;
  std::vector<Record> records = session::runUnit(task, {settings, target_, driver_, planner_, plans, true});
  if (records.empty()) throw NoFigure{{Verdict::Error, Finding{"the source no longer has this kernel"}}};

  Judged judged{.record = std::move(records.front())};
  const Outcome& outcome = judged.record.result.outcome;
  const bool showedNoFault = outcome.verdict == Verdict::Pass || outcome.verdict == Verdict::Undetermined;
  if (!showedNoFault || !outcome.measures) return judged;
  const auto& [key, plan] = plans.all().back();
  judged.plan = plan;
  judged.source = {unit.path, unit.source, unit.options, key.profile, key.macros};
  judged.reading = planner_.read(judged.source);
  judged.request = {key.kernel, key.limits, settings_.seed, session::specsFor(unit, key.kernel)};
  return judged;
}

void Station::build(const Judged& judged, const std::string& addedText) {
  const double seconds = settings_.timeoutSeconds * session::kPatienceOnRetry *
                         session::timeoutsFor(judged.source, judged.reading, 0);
  const device::Answer answer =
      driver_.build(judged.source.source + addedText, judged.reading.facts.driverOptions, seconds);
  if (answer.done()) return;
  driver_.replaceWorker();
  throw NoFigure{session::outcomeOfFailedBuild(answer, judged.reading, std::nullopt)};
}

device::Answer Station::require(device::Answer answer, const planner::Reading& reading, Phase phase) {
  if (answer.done()) return answer;
  driver_.replaceWorker();
  throw NoFigure{session::outcomeOfFailedCall(answer, reading, phase)};
}

}  // namespace clv::bench
