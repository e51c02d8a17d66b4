#include "runner/store/json.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "reference/plan/directives.h"
#include "runner/base/text.h"
#include "runner/model/wording.h"
#include "runner/store/json_fields.h"
#include "runner/store/older_results.h"
#include "runner/store/typed_fields.h"

namespace clv::store {
namespace {

constexpr size_t kDetailLimit = 16 << 10;
constexpr int kDepthLimit = 16;

double toFourPlaces(double number) { return std::round(number * 1e4) / 1e4; }

// Calls `read` with the object in `text`.
template <class Read>
auto parsed(const std::string& text, Read read) {
  const auto refuseDepth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kDepthLimit) throw std::invalid_argument("it is nested too deeply");
    return true;
  };
  const Json json = Json::parse(text, refuseDepth, /*allow_exceptions=*/false);
  if (!json.is_object()) throw std::invalid_argument("it is not a JSON object");
  try {
    return read(json);
  } catch (const Json::exception& error) {
    throw std::invalid_argument(messageOf(error));
  }
}

template <class Enum, size_t kCount>
Enum named(const Json& json, const char* field, const std::array<std::string_view, kCount>& names) {
  const std::string name = json.at(field);
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw std::invalid_argument("`" + name + "` is no " + field);
  return static_cast<Enum>(found - names.begin());
}

// A list of fields is written once, as calls of one of these two.
struct Put {
  Json& json;
  template <class T>
  void operator()(const char* field, const T& value) const {
    json[field] = value;
  }
};

struct Take {
  const Json& json;
  template <class T>
  void operator()(const char* field, T& value) const {
    take(json, field, value);
  }
};

struct PutUnlessEmpty {
  Json& json;
  template <class T>
  void operator()(const char* field, const T& value) const {
    if (value != T{}) json[field] = value;
  }
};

void supportFields(auto field, auto& support) {
  field("may_flush", support.mayFlush);
  field("truncates", support.truncates);
  field("inf_nan", support.infNan);
}

void deviceFields(auto field, auto& device) {
  auto& description = device.description;
  auto& profile = description.profile;
  field("device", device.name);
  field("driver", device.driver);
  field("platform", description.platform);
  field("platform_version", description.platformVersion);
  field("name", description.name);
  field("vendor", description.vendor);
  field("type", description.type);
  field("version", description.version);
  field("driver_version", description.driverVersion);
  field("embedded", profile.floats.embedded);
  field("language_versions", profile.languageVersions);
  field("features", profile.features);
  field("address_bits", profile.addressBits);
  field("max_work_group_size", profile.maxWorkGroupSize);
  field("local_memory_bytes", profile.localMemoryBytes);
  field("constant_buffer_bytes", profile.constantBufferBytes);
  field("as_type_keeps_bytes", profile.asTypeKeepsBytes);
  field("linear_sub_groups", profile.linearSubGroups);
}

void optionFields(auto field, auto& options) {
  field("paths", options.paths);
  field("filter", options.filters);
  field("quick", options.quick);
  field("device", options.choice.text);
  field("icd", options.choice.library);
  field("label", options.choice.label);
  field("build_options", options.buildOptions);
  field("baseline", options.baseline);
  field("skips", options.skips);
  field("flakes", options.flakes);
  field("allow_improvements", options.allowImprovements);
  field("strict", options.strict);
  field("replay", options.replay);
  field("failed", options.failedOnly);
  field("jobs", options.jobs);
  field("timeout", options.timeoutSeconds);
  field("no_cache", options.noCache);
  field("others", options.others);
}

void detailTexts(auto field, auto& details) {
  field("options", details.options);
  field("diagnostic", details.diagnostic);
  field("build_log", details.buildLog);
  field("stderr", details.standardError);
}

void programFields(auto field, auto& program) {
  field("path", program.path);
  field("options", program.options);
  field("features", program.features);
  field("generated", program.generated);
  field("directory", program.directory);
  field("optimised_module", program.optimisesModule);
}

void recordedFields(auto field, auto& measures) {
  field("recorded_launches", measures.recordedLaunches);
  field("recorded_judged", measures.judgedRecordedLaunches);
  field("in_added_launch", measures.wentWrongInAddedLaunch);
}

void provenanceFields(auto field, auto& provenance) {
  field("platform", provenance.platform);
  field("driver_version", provenance.driverVersion);
}

std::vector<std::string> linesOf(const std::vector<LaunchSpec>& specs) {
  std::vector<std::string> lines(specs.size());
  std::transform(specs.begin(), specs.end(), lines.begin(), formatSpec);
  return lines;
}

std::vector<LaunchSpec> specsIn(const std::string& lines) {
  Directives parsed = parseDirectives(lines, "its launches");
  return parsed.launches.empty() ? std::vector<LaunchSpec>{} : std::move(parsed.launches.begin()->second);
}

std::vector<LaunchSpec> specsIn(const Json& json, const char* field) {
  return specsIn(text::join(json.value(field, std::vector<std::string>{}), "\n"));
}

void putLaunches(Json& json, const Record& record) {
  const Trace& trace = record.result.outcome.trace;
  const PutUnlessEmpty field{json};
  field("pins", linesOf(record.specs));
  field("trials", linesOf(trace.trials));
  field("inputs_hash", trace.inputsHash);
  field("only_when_timed", trace.onlyWhenTimed);
  field("outputs_hash", trace.outputsHash);
  field("uses", trace.uses);
}

void takeLaunches(const Json& json, Record& record) {
  Trace& trace = record.result.outcome.trace;
  record.specs = specsIn(json, "pins");
  trace.trials = specsIn(json, "trials");
  take(json, "inputs_hash", trace.inputsHash);
  take(json, "outputs_hash", trace.outputsHash);
  take(json, "only_when_timed", trace.onlyWhenTimed);
  take(json, "uses", trace.uses);
  interpretHash(trace);
}

void accuracyFields(auto field, auto& accuracy) {
  field("builtin", accuracy.builtin);
  field("type", accuracy.type);
  field("unit", accuracy.unit);
  field("worst", accuracy.worst);
  field("worst_call", accuracy.worstCall);
  field("values", accuracy.values);
  field("excused", accuracy.excused);
  field("wrong_non_finite", accuracy.wrongNonFinite);
  field("wrong_edge_cases", accuracy.wrongEdgeCases);
}

void sweepFields(auto field, auto& sweep) {
  field("builtin", sweep.builtin);
  field("type", sweep.type);
  field("exhaustive", sweep.exhaustive);
  field("inputs", sweep.inputs);
  field("violations", sweep.violations);
  field("undefined", sweep.undefined);
  field("worst_input", sweep.worstInput);
}

void timingFields(auto field, auto optionalField, auto& timing) {
  field("seconds", timing.seconds);
  field("amount", timing.amount);
  field("unit", timing.unit);
  field("spread", timing.spread);
  field("samples", timing.samples);
  optionalField("chain", timing.chain);
  optionalField("growth", timing.growth);
  optionalField("host_clock", timing.hostClock);
  optionalField("launch", timing.launch);
  optionalField("sampled", timing.sampled);
  optionalField("launch_unchecked", timing.launchUnchecked);
}

Timing timingOf(const Json& json) {
  Timing timing;
  timingFields(Take{json}, Take{json}, timing);
  if (!isFigure(timing)) throw std::invalid_argument(kNoFigure);
  return timing;
}

Json jsonOf(const SweepSummary& sweep) {
  Json json;
  sweepFields(Put{json}, sweep);
  Json& bins = json["histogram"] = Json::array();
  for (const auto& [upTo, count] : sweep.histogram) {
    Json& bin = bins.emplace_back();
    bin["up_to"] = upTo ? Json(*upTo) : Json();
    bin["count"] = count;
  }
  return json;
}

SweepSummary sweepOf(const Json& json) {
  SweepSummary sweep;
  sweepFields(Take{json}, sweep);
  for (const Json& bin : json.at("histogram")) {
    const Json& upTo = bin.at("up_to");
    sweep.histogram.push_back(
        {upTo.is_null() ? std::nullopt : std::optional(upTo.get<double>()), bin.at("count")});
  }
  return sweep;
}

Json jsonOf(const Device& device) {
  const Profile& profile = device.description.profile;
  Json json;
  deviceFields(Put{json}, device);
  PutUnlessEmpty{json}("compute_units", device.description.computeUnits);
  if (profile.has("cl_khr_fp16")) supportFields(Put{json["half"]}, profile.floats.f16);
  supportFields(Put{json["float"]}, profile.floats.f32);
  if (profile.has("cl_khr_fp64")) supportFields(Put{json["double"]}, profile.floats.f64);
  json["image_formats"] = profile.imageFormats.size();
  PutUnlessEmpty{json}("launcher", device.launcher.command);
  PutUnlessEmpty{json}("worker", device.launcher.worker);
  if (device.variables) json["environment"] = *device.variables;
  return json;
}

Device deviceOf(const Json& json) {
  Device device{.name = json.at("device")};
  Profile& profile = device.description.profile;
  deviceFields(Take{json}, device);
  take(json, "compute_units", device.description.computeUnits);
  if (json.contains("half")) supportFields(Take{json["half"]}, profile.floats.f16);
  if (json.contains("float")) supportFields(Take{json["float"]}, profile.floats.f32);
  if (json.contains("double")) supportFields(Take{json["double"]}, profile.floats.f64);
  profile.imageFormats.resize(json.value<uint16_t>("image_formats", 0));
  take(json, "launcher", device.launcher.command);
  take(json, "worker", device.launcher.worker);
  if (json.contains("environment")) take(json, "environment", device.variables.emplace());
  return device;
}

Json jsonOf(const Run& run) {
  Json json;
  json["format_version"] = kFormatVersion;
  json["clverdict_version"] = run.clverdictVersion.empty() ? CLVERDICT_VERSION : run.clverdictVersion;
  json["clang_version"] = run.clangVersion;
  json["seed"] = run.seed;
  optionFields(Put{json["options"]}, run.options);
  json["shard"]["index"] = run.shard.index;
  json["shard"]["count"] = run.shard.count;
  json["devices"] = Json::array();
  for (const Device& device : run.devices) {
    Json& entry = json["devices"].emplace_back(jsonOf(device));
    if (run.options.choice.library.empty()) PutUnlessEmpty{entry}("icd", device.library);
  }
  PutUnlessEmpty{json}("merged_from", run.mergedFrom);
  PutUnlessEmpty{json}("notes", run.notes);
  PutUnlessEmpty{json}("machine", run.machine);
  json["finished"] = run.finished;
  if (run.exitCode) json["exit_code"] = *run.exitCode;
  if (run.results) json["results"] = *run.results;
  return json;
}

Run runOf(const Json& json) {
  if (const int64_t version = json.at("format_version"); version > kFormatVersion) {
    throw std::invalid_argument("it has format_version " + std::to_string(version) +
                                ", and this clverdict reads " + std::to_string(kFormatVersion) +
                                "; use a newer clverdict");
  }
  Run run{.finished = true};
  take(json, "clverdict_version", run.clverdictVersion);
  take(json, "clang_version", run.clangVersion);
  take(json, "seed", run.seed);
  if (json.contains("options")) optionFields(Take{json["options"]}, run.options);
  if (json.contains("shard")) run.shard = {json["shard"].at("index"), json["shard"].at("count")};
  if (run.shard.index < 1 || run.shard.index > run.shard.count)
    throw std::invalid_argument("it has a bad shard");
  for (const Json& device : json.at("devices"))
    run.devices.emplace_back(deviceOf(device)).library = device.value("icd", run.options.choice.library);
  take(json, "merged_from", run.mergedFrom);
  take(json, "notes", run.notes);
  take(json, "machine", run.machine);
  take(json, "finished", run.finished);
  if (json.contains("exit_code")) run.exitCode = json["exit_code"].get<int>();
  if (json.contains("results")) run.results = json["results"].get<uint64_t>();
  return run;
}

Json jsonOf(const Extent& extent) {
  Json json;
  json["offset"] = extent.offset;
  json["size"] = extent.size;
  json["hash"] = extent.hash;
  return json;
}

Extent extentOf(const Json& json) { return {json.at("offset"), json.at("size"), json.at("hash")}; }

void putDiagnosis(Json& json, const Diagnosis& diagnosis) {
  json["severity"] = nameOf(diagnosis.severity);
  json["rule"] = diagnosis.rule;
  if (!diagnosis.recognition) return;
  Json& recognised = json["recognised"];
  recognised["by"] = diagnosis.recognition->by == Recognition::By::Case ? "case" : "signs";
  recognised["driver"] = diagnosis.recognition->driver;
  PutUnlessEmpty{recognised}("finding", diagnosis.recognition->finding);
}

Json headOf(const Record& record, const std::string& device) {
  Json json;
  json["case"] = record.result.id;
  json["device"] = device;
  json["verdict"] = nameOf(record.result.outcome.verdict);
  return json;
}

StoredCase rowOf(const Json& json) {
  StoredCase row{.device = json.at("device")};
  row.record.result.id = json.at("case");
  row.record.result.outcome.verdict = named<Verdict>(json, "verdict", kVerdictNames);
  return row;
}

std::optional<std::string> differenceOf(const std::string& name, const Json& earlier, const Json& later) {
  if (jsonText(earlier) == jsonText(later)) return std::nullopt;
  const bool likeLists = name == "devices" && earlier.size() == later.size();
  for (size_t i = 0; likeLists && i < later.size(); ++i) {
    if (auto found = differenceOf("", earlier[i], later[i])) return found;
  }
  if (earlier.is_object() && later.is_object()) {
    for (const Json* side : {&earlier, &later}) {
      for (auto field = side->begin(); field != side->end(); ++field) {
        const std::string& key = field.key();
        if (auto found = differenceOf(key, earlier.value(key, Json()), later.value(key, Json())))
          return found;
      }
    }
  }
  if (name == "devices")
    return "it had " + std::to_string(earlier.size()) + " devices, and now there are " +
           std::to_string(later.size());
  return "`" + name + "` was " + text::abridged(jsonText(earlier), kReasonLimit) + ", and now it is " +
         text::abridged(jsonText(later), kReasonLimit);
}

}  // namespace

std::string formatRun(const Run& run) { return jsonText(jsonOf(run), 2) + "\n"; }

std::string formatResult(const Record& record, const std::string& device) {
  const Result& result = record.result;
  const Outcome& outcome = result.outcome;
  Json json;
  json["case"] = result.id;
  json["file"] = result.file;
  json["kernel"] = result.kernel;
  json["device"] = device;
  json["verdict"] = nameOf(outcome.verdict);
  json["reason"] = text::printableLine(text::abridged(reasonOf(outcome), kReasonLimit));
  if (record.diagnosis) putDiagnosis(json, *record.diagnosis);
  if (outcome.measures) {
    json["work_items"] = outcome.measures->workItems;
    json["coverage"] = toFourPlaces(outcome.measures->coverage);
    json["checked"] = toFourPlaces(outcome.measures->checked);
    if (outcome.measures->observed) json["observed"] = toFourPlaces(*outcome.measures->observed);
    if (outcome.measures->practical) json["practical"] = true;
    if (outcome.measures->sampled) json["sampled"] = *outcome.measures->sampled;
    if (outcome.measures->recordedLaunches > 0) recordedFields(Put{json}, *outcome.measures);
  }
  for (const Hazard& hazard : outcome.hazards)
    json["hazards"].push_back(
        {{"kind", hazard.kind}, {"line", hazard.line}, {"message", text::printableLine(hazard.message)}});
  if (outcome.flaky) json["flaky"] = true;
  return jsonText(json) + "\n";
}

bool hasDetails(const Outcome& outcome) { return outcome.verdict != Verdict::Pass || outcome.flaky; }

bool isFigure(const Timing& timing) {
  const auto isInRange = [](double number) { return number > 1e-30 && number < 1e30; };
  return isInRange(timing.seconds) && isInRange(timing.amount) && timing.spread >= 0 && timing.spread < 1e30;
}

std::string formatDetails(const Record& record, const std::string& device) {
  const Outcome& outcome = record.result.outcome;
  Json json = headOf(record, device);
  putTypedFields(json, outcome);
  detailTexts(
      [&](const char* field, const std::string& value) {
        if (!text::trimmed(value).empty()) json[field] = text::abridged(value, kDetailLimit);
      },
      outcome.details);
  if (outcome.details.launch) json["launch"] = formatSpec(*outcome.details.launch);
  PutUnlessEmpty{json}("mismatches", mismatchesOf(outcome));
  return jsonText(json) + "\n";
}

std::string formatCase(const Record& record, const std::string& device,
                       const std::optional<StoredProgram>& program) {
  const Outcome& outcome = record.result.outcome;
  Json json = headOf(record, device);
  json["status"] = nameOf(record.status);
  json["seconds"] = toFourPlaces(record.seconds);
  json["seed"] = record.seed;
  if (outcome.trace.built) json["built"] = *outcome.trace.built;
  if (program) {
    Json& stored = json["program"];
    programFields(PutUnlessEmpty{stored}, *program);
    if (program->recorded) provenanceFields(Put{stored["recorded"]}, *program->recorded);
    if (program->route != Route::Source) stored["route"] = nameOf(program->route);
    stored["source"] = jsonOf(program->source);
    for (const auto& [path, extent] : program->includes) stored["includes"][path] = jsonOf(extent);
  }
  putLaunches(json, record);
  if (const std::optional<Accuracy>& accuracy = outcome.accuracy) {
    Json& stored = json["accuracy"];
    accuracyFields(Put{stored}, *accuracy);
    stored["allowed"] = accuracy->allowed ? Json(*accuracy->allowed) : Json();
  }
  if (outcome.sweep) json["sweep"] = jsonOf(*outcome.sweep);
  if (outcome.timing && isFigure(*outcome.timing)) {
    Json& stored = json["timing"];
    timingFields(Put{stored}, PutUnlessEmpty{stored}, *outcome.timing);
  }
  return jsonText(json) + "\n";
}

Run parseRun(const std::string& text) { return parsed(text, runOf); }

StoredCase parseResult(const std::string& line) {
  return parsed(line, [](const Json& json) {
    StoredCase row = rowOf(json);
    Outcome& outcome = row.record.result.outcome;
    take(json, "file", row.record.result.file);
    take(json, "kernel", row.record.result.kernel);
    take(json, "reason", outcome.stored.emplace().reason);
    take(json, "flaky", outcome.flaky);
    if (json.contains("work_items")) {
      outcome.measures = Measures{.workItems = json["work_items"]};
      take(json, "coverage", outcome.measures->coverage);
      take(json, "checked", outcome.measures->checked);
      take(json, "practical", outcome.measures->practical);
      if (json.contains("sampled")) outcome.measures->sampled = json["sampled"].get<double>();
      recordedFields(Take{json}, *outcome.measures);
      if (json.contains("observed")) outcome.measures->observed = json["observed"].get<double>();
    }
    for (const Json& hazard : json.value("hazards", Json::array()))
      outcome.hazards.push_back({hazard.at("kind").get<std::string>(), hazard.at("line").get<uint32_t>(),
                                 hazard.at("message").get<std::string>()});
    return row;
  });
}

StoredCase parseDetails(const std::string& line) {
  return parsed(line, [](const Json& json) {
    StoredCase row = rowOf(json);
    Outcome& outcome = row.record.result.outcome;
    row.isTyped = takeTypedFields(json, outcome);
    detailTexts(Take{json}, outcome.details);
    for (LaunchSpec& spec : specsIn(json.value("launch", ""))) outcome.details.launch = std::move(spec);
    take(json, "mismatches", outcome.stored.emplace().mismatches);
    return row;
  });
}

StoredCase parseCase(const std::string& line) {
  return parsed(line, [](const Json& json) {
    StoredCase row = rowOf(json);
    Outcome& outcome = row.record.result.outcome;
    row.record.status = named<Status>(json, "status", kStatusNames);
    take(json, "seconds", row.record.seconds);
    take(json, "seed", row.record.seed);
    if (json.contains("built")) outcome.trace.built = json["built"].get<bool>();
    if (const auto stored = json.find("program"); stored != json.end()) {
      row.program = StoredProgram{.source = extentOf(stored->at("source"))};
      programFields(Take{*stored}, *row.program);
      if (stored->contains("route")) row.program->route = named<Route>(*stored, "route", kRouteNames);
      if (stored->contains("recorded"))
        provenanceFields(Take{stored->at("recorded")}, row.program->recorded.emplace());
      const Json includes = stored->value("includes", Json::object());
      for (auto file = includes.begin(); file != includes.end(); ++file)
        row.program->includes[file.key()] = extentOf(*file);
    }
    takeLaunches(json, row.record);
    if (const auto stored = json.find("accuracy"); stored != json.end()) {
      accuracyFields(Take{*stored}, outcome.accuracy.emplace());
      if (stored->value("allowed", Json()).is_number())
        outcome.accuracy->allowed = stored->at("allowed").get<double>();
    }
    if (const auto stored = json.find("sweep"); stored != json.end()) outcome.sweep = sweepOf(*stored);
    if (const auto stored = json.find("timing"); stored != json.end()) outcome.timing = timingOf(*stored);
    return row;
  });
}

std::optional<std::string> firstDifference(const Run& earlier, const Run& later) {
  Run comparable = later;
  comparable.options.jobs = earlier.options.jobs;
  comparable.options.noCache = earlier.options.noCache;
  comparable.machine = earlier.machine;
  comparable.finished = earlier.finished;
  comparable.exitCode = earlier.exitCode;
  comparable.results = earlier.results;
  for (size_t i = 0; i < std::min(earlier.devices.size(), later.devices.size()); ++i) {
    // A job that is taken up again may have been given another number of cores.
    comparable.devices[i].description.computeUnits = earlier.devices[i].description.computeUnits;
    // A later release knows more formats.
    comparable.devices[i].description.profile.imageFormats =
        earlier.devices[i].description.profile.imageFormats;
    if (!earlier.devices[i].variables) comparable.devices[i].variables.reset();
  }
  // Through text, as the earlier one went.
  return differenceOf("", jsonOf(earlier), jsonOf(parseRun(formatRun(comparable))));
}

}  // namespace clv::store
