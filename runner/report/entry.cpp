#include "runner/report/entry.h"

#include <fmt/core.h>

#include "runner/base/text.h"
#include "runner/store/benchmark_file.h"

namespace clv::report {

const std::string& groupOf(const Entry& entry) {
  const std::optional<Diagnosis>& diagnosis = entry.record.diagnosis;
  const bool hasFinding = diagnosis && diagnosis->recognition && !diagnosis->recognition->finding.empty();
  return hasFinding ? diagnosis->recognition->finding : entry.cause;
}

std::set<std::string> kindsOfHazards(const Outcome& outcome) {
  std::set<std::string> kinds;
  for (const Hazard& hazard : outcome.hazards) kinds.insert(hazard.kind);
  return kinds;
}

bool isPracticalPass(const Outcome& outcome) {
  return outcome.verdict == Verdict::Pass && outcome.measures && outcome.measures->practical;
}

Facts factsOf(const Device& device) {
  const DeviceDescription& description = device.description;
  const Profile& profile = description.profile;
  std::vector<std::string> languages, floats;
  languages.reserve(profile.languageVersions.size());
  for (const int version : profile.languageVersions)
    languages.push_back(fmt::format("{}.{}", version / 100, version / 10 % 10));
  const auto addFloat = [&](const char* type, const FormatSupport& support) {
    floats.push_back(std::string(type) + (support.mayFlush ? " (no subnormals)" : ""));
  };
  if (profile.has("cl_khr_fp16")) addFloat("half", profile.floats.f16);
  addFloat("float", profile.floats.f32);
  if (profile.has("cl_khr_fp64")) addFloat("double", profile.floats.f64);
  const bool hasProfile = !store::isSketch(description);
  const char* kind = profile.floats.embedded ? "embedded" : "full";
  return {{"Device", description.name},
          {"Type", description.type},
          {"Compute units", description.computeUnits > 0 ? std::to_string(description.computeUnits) : ""},
          {"Vendor", description.vendor},
          {"Platform", description.platform},
          {"Version", description.version},
          {"Driver version", description.driverVersion},
          {"Profile", hasProfile ? kind : ""},
          {"OpenCL C", hasProfile ? text::join(languages, ", ") : ""},
          {"Floats", hasProfile ? text::join(floats, ", ") : ""},
          {"Environment", describeVariables(device)}};
}

std::string limitsOf(const store::RunOptions& options) {
  std::vector<std::string> parts;
  if (options.quick) parts.emplace_back("quick subset");
  if (const auto sample = options.others.find("sample"); sample != options.others.end())
    parts.push_back("a sample of " + sample->second);
  if (!options.filters.empty()) parts.emplace_back("filtered");
  if (!options.replay.empty()) parts.emplace_back(options.failedOnly ? "faults replayed" : "replayed");
  return text::join(parts, ", ");
}

std::string scopeOf(const store::Run& run) {
  std::vector<std::string> parts;
  if (run.mergedFrom.size() > 1) parts.push_back(fmt::format("{} runs merged", run.mergedFrom.size()));
  if (run.shard.count > 1) parts.push_back(fmt::format("shard {} of {}", run.shard.index, run.shard.count));
  if (std::string limits = limitsOf(run.options); !limits.empty()) parts.push_back(std::move(limits));
  if (const auto route = run.options.others.find(store::kRouteOption); route != run.options.others.end())
    parts.push_back("via " + route->second);
  parts.push_back(fmt::format("seed {}", run.seed));
  parts.push_back("clverdict " + run.clverdictVersion);
  return text::join(parts, ", ");
}

std::vector<std::string> notesOf(const store::Run& run) {
  std::vector<std::string> notes = run.notes;
  if (!run.finished) notes.emplace_back("The run did not finish, so cases are missing.");
  return notes;
}

}  // namespace clv::report
