#include "runner/report/result_files.h"

#include <cerrno>
#include <cmath>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "runner/report/baseline.h"
#include "runner/text/text.h"

namespace clv::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;
constexpr size_t kReasonLimit = 1000, kDetailLimit = 16 << 10;

// ASCII only, whatever bytes the strings hold.
std::string textOf(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

Json jsonOf(const FormatSupport& support) {
  return {{"may_flush", support.mayFlush}, {"truncates", support.truncates}, {"inf_nan", support.infNan}};
}

Json jsonOf(const device::Device& device) {
  const device::Description& description = device.description;
  const Profile& profile = description.profile;
  Json json;
  json["device"] = device.name;
  json["driver"] = device.driver;
  json["platform"] = description.platform;
  json["platform_version"] = description.platformVersion;
  json["name"] = description.name;
  json["vendor"] = description.vendor;
  json["type"] = description.type;
  json["version"] = description.version;
  json["driver_version"] = description.driverVersion;
  json["embedded"] = profile.floats.embedded;
  json["language_versions"] = profile.languageVersions;
  json["features"] = profile.features;
  if (profile.has("cl_khr_fp16")) json["half"] = jsonOf(profile.floats.f16);
  json["float"] = jsonOf(profile.floats.f32);
  if (profile.has("cl_khr_fp64")) json["double"] = jsonOf(profile.floats.f64);
  json["address_bits"] = profile.addressBits;
  json["max_work_group_size"] = profile.maxWorkGroupSize;
  json["local_memory_bytes"] = profile.localMemoryBytes;
  json["constant_buffer_bytes"] = profile.constantBufferBytes;
  json["image_formats"] = profile.imageFormats.size();
  json["as_type_keeps_bytes"] = profile.asTypeKeepsBytes;
  json["linear_sub_groups"] = profile.linearSubGroups;
  return json;
}

Json jsonOf(const RunRecord& record) {
  Json json;
  json["format_version"] = kFormatVersion;
  json["clverdict_version"] = CLVERDICT_VERSION;
  json["clang_version"] = record.clangVersion;
  json["seed"] = record.settings.seed;
  Json& options = json["options"];
  options["paths"] = record.paths;
  options["filter"] = record.settings.selection.filters;
  options["quick"] = record.settings.selection.quick;
  options["device"] = record.choice.text;
  options["icd"] = record.choice.library;
  options["label"] = record.choice.label;
  options["build_options"] = record.buildOptions;
  options["baseline"] = record.baseline;
  options["jobs"] = record.settings.jobs;
  options["timeout"] = record.settings.timeoutSeconds;
  options["no_cache"] = record.settings.noCache;
  for (const device::Device& device : record.devices) json["devices"].push_back(jsonOf(device));
  return json;
}

double toFourPlaces(double share) { return std::round(share * 1e4) / 1e4; }

Json resultLineOf(const judge::Result& result, const std::string& device) {
  const judge::Outcome& outcome = result.outcome;
  Json json;
  json["case"] = result.id;
  json["file"] = result.file;
  json["kernel"] = result.kernel;
  json["device"] = device;
  json["verdict"] = nameOf(outcome.verdict);
  json["reason"] = text::printableLine(text::abridged(outcome.reason, kReasonLimit));
  if (outcome.measures) {
    json["work_items"] = outcome.measures->workItems;
    json["coverage"] = toFourPlaces(outcome.measures->coverage);
    json["checked"] = toFourPlaces(outcome.measures->checked);
  }
  if (outcome.flaky) json["flaky"] = true;
  return json;
}

Json detailLineOf(const judge::Result& result, const std::string& device) {
  const judge::Details& details = result.outcome.details;
  Json json;
  json["case"] = result.id;
  json["device"] = device;
  json["verdict"] = nameOf(result.outcome.verdict);
  const auto addText = [&](const char* field, const std::string& value) {
    if (!text::trimmed(value).empty()) json[field] = text::abridged(value, kDetailLimit);
  };
  addText("options", details.options);
  addText("launch", details.launch);
  if (!details.mismatches.empty()) json["mismatches"] = details.mismatches;
  addText("diagnostic", details.diagnostic);
  addText("build_log", details.buildLog);
  addText("stderr", details.standardError);
  return json;
}

}  // namespace

ResultFiles::File::File(std::string path) : path_(std::move(path)) {
  std::error_code error;
  std::filesystem::create_directories(std::filesystem::path(path_).parent_path(), error);
  if (error) throw std::system_error(error, "cannot write " + path_);
  stream_.open(path_, std::ios::binary);
  if (!stream_) throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

void ResultFiles::File::addLine(const std::string& line) {
  if (!(stream_ << line + "\n" << std::flush))
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

ResultFiles::ResultFiles(const std::string& folder, const RunRecord& record)
    : results_(folder + "/results.jsonl"), details_(folder + "/details.jsonl") {
  File(folder + "/run.json").addLine(textOf(jsonOf(record), 2));
  std::map<std::string, int> uses;
  for (const device::Device& device : record.devices) {
    deviceNames_.push_back(device.name);
    const int use = ++uses[device.driver];
    const std::string own = device.driver + (use > 1 ? "~" + std::to_string(use) : "");
    failures_.emplace_back(text::join({folder, record.devices.size() > 1 ? own : ".", "failures.csv"}, "/"));
  }
}

void ResultFiles::add(const judge::Result& result) {
  const std::string& device = deviceNames_.at(result.device);
  const judge::Verdict verdict = result.outcome.verdict;
  results_.addLine(textOf(resultLineOf(result, device)));
  if (verdict != judge::Verdict::Pass || result.outcome.flaky)
    details_.addLine(textOf(detailLineOf(result, device)));
  if (judge::isDriverFault(verdict))
    failures_[result.device].addLine(result.id + "," + std::string(statusOf(verdict)));
}

}  // namespace clv::report
