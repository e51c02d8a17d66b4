#include "runner/session/preparation.h"

#include <algorithm>

#include "runner/base/text.h"
#include "runner/session/outcomes.h"

namespace clv::session {
namespace {

// Each of these adds one more --timeout to a limit.
constexpr double kSourceBytesPerTimeout = 50e3, kInstructionsPerTimeout = 10e3, kStepsPerTimeout = 2e6;
// NVIDIA's compiler takes a time that grows with the square of a kernel's math calls, counted by lanes.
constexpr double kSquaredMathLanesPerTimeout = 48 * 48;
constexpr double kMostTimeoutsForSize = 4;
// Each round can uncover macros that the last one's conditions hid.
constexpr int kMacroRounds = 16;

double timeoutsForSize(const frontend::CompileRequest& request, const planner::Reading& reading) {
  return std::max(static_cast<double>(request.source.size()) / kSourceBytesPerTimeout,
                  static_cast<double>(reading.instructions) / kInstructionsPerTimeout) +
         static_cast<double>(reading.squaredMathLanes) / kSquaredMathLanesPerTimeout;
}

std::vector<uint64_t> groupSizesToAskAbout(const planner::Reading& reading,
                                           const std::vector<LaunchSpec>& specs) {
  if (!reading.facts.usesSubGroups) return {};
  std::vector<uint64_t> sizes{1, 2, 4, 8, 16, 20, 32, 48, 64, 128, 256};
  sizes.insert(sizes.end(), reading.requiredGroupSizes.begin(), reading.requiredGroupSizes.end());
  for (const LaunchSpec& spec : specs) {
    if (!spec.local.empty()) sizes.push_back(spec.local[0]);
    for (const LaunchSpec& step : spec.steps) {
      if (std::find(sizes.begin(), sizes.end(), step.local[0]) == sizes.end()) sizes.push_back(step.local[0]);
    }
  }
  return sizes;
}

}  // namespace

Outcome readWithDeviceMacros(frontend::CompileRequest& request, planner::Reading& reading,
                             planner::Planner& planner, const MacroProbe& probe) {
  const frontend::SourceFacts& facts = reading.facts;
  frontend::MacroValues& macros = request.deviceMacros;
  for (int round = 0; round < kMacroRounds; ++round) {
    reading = planner.read(request);
    std::set<std::string> names = facts.macrosToProbe;
    for (const auto& [name, value] : macros) names.insert(name);
    const std::optional<frontend::MacroValues> probed = probe(names);
    if (!probed) {
      return outcomeOf(facts).value_or(
          Outcome{Verdict::Skip, Finding{"the driver could not be asked for its macros: " +
                                         text::join({names.begin(), names.end()}, " ")}});
    }
    if (*probed == macros) return outcomeOf(facts).value_or(Outcome{Verdict::Pass});
    macros = *probed;
  }
  return {Verdict::Unsupported, Finding{"the source keeps asking for further macros of the device"}};
}

double timeoutsFor(const frontend::CompileRequest& request, const planner::Reading& reading, uint64_t steps) {
  return 1 + std::min(timeoutsForSize(request, reading), kMostTimeoutsForSize) +
         static_cast<double>(steps) / kStepsPerTimeout;
}

bool isTooLargeToTime(const frontend::CompileRequest& request, const planner::Reading& reading) {
  return timeoutsForSize(request, reading) > kMostTimeoutsForSize;
}

device::LimitsRequest limitsRequestFor(const std::string& kernel, const planner::Reading& reading,
                                       const std::vector<LaunchSpec>& specs) {
  device::LimitsRequest request{kernel, groupSizesToAskAbout(reading, specs)};
  const std::set<std::string> steps = kernelsOfSteps(specs);
  if (steps.empty()) return request;
  // A misspelt kernel is the directive's mistake, so the driver must not get to refuse it.
  request.steps = reading.facts.kernelNames;
  std::erase_if(*request.steps, [&](const std::string& name) { return !steps.contains(name); });
  return request;
}

bool hasKernelsOf(const std::string& kernel, const planner::Reading& reading,
                  const std::vector<LaunchSpec>& specs) {
  std::set<std::string> missing = kernelsOfSteps(specs);
  if (missing.empty()) missing = {kernel};
  for (const std::string& name : reading.facts.kernelNames) missing.erase(name);
  return missing.empty();
}

}  // namespace clv::session
