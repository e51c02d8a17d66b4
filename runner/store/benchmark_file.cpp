#include "runner/store/benchmark_file.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "runner/base/text.h"
#include "runner/model/wording.h"
#include "runner/store/figures.h"
#include "runner/store/json.h"
#include "runner/store/json_fields.h"
#include "runner/store/older_results.h"
#include "runner/store/typed_fields.h"

namespace clv::store {
namespace {

// A normal distribution's spread, as Timing defines it, in standard deviations.
constexpr double kSpreadPerDeviation = 1.2816;
constexpr size_t kQuoteLimit = 200;
constexpr const char* kWanted =
    "give a run's folder, or the JSON that `clverdict bench --benchmark_out=FILE` writes";

[[noreturn]] void refuse(const std::string& why) { throw std::invalid_argument(why); }

std::string inQuotes(std::string_view words) {
  return "`" + text::printableLine(text::abridged(words, kQuoteLimit)) + "`";
}

template <class Number>
Number numberIn(std::string_view digits, const std::string& what) {
  Number number{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc() || end != digits.end())
    refuse(what + " is " + inQuotes(digits) + ", and no number");
  return number;
}

// Google Benchmark writes NaN and Infinity, which JSON lacks: for the variation of a counter that is 0, say.
std::string withNullForNonFinite(std::string_view rest) {
  std::string json;
  json.reserve(rest.size());
  for (bool inString = false; !rest.empty();) {
    size_t length = inString && rest[0] == '\\' ? 2 : 1;
    std::string_view piece = rest.substr(0, length);
    if (rest[0] == '"') inString = !inString;
    if (!inString && (rest[0] == '-' || rest[0] == 'N' || rest[0] == 'I')) {
      for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
        if (!rest.starts_with(word)) continue;
        piece = "null";
        length = word.size();
      }
    }
    json += piece;
    rest.remove_prefix(std::min(length, rest.size()));
  }
  return json;
}

Json documentOf(const std::string& bytes) {
  if (text::trimmed(bytes).empty()) refuse("it is empty");
  const std::string json = withNullForNonFinite(bytes);
  try {
    return Json::parse(json);
  } catch (const Json::parse_error& error) {
    if (json.find("\"context\"") == std::string::npos) refuse(std::string("it is not JSON; ") + kWanted);
    if (error.byte > json.size()) refuse("it is cut short, as when `clverdict bench` did not finish");
    refuse("it is damaged: " + text::printableLine(text::abridged(messageOf(error), kQuoteLimit)));
  }
}

Run runOfContext(const Json& context) {
  Run run{.clverdictVersion = context.at("clverdict_version"), .finished = true};
  run.options.others[kBenchOption] = kOnlyBenchmarks;
  run.seed = numberIn<uint64_t>(context.value("seed", "0"), "the seed");
  take(context, "host_name", run.machine);
  for (std::string key = "device_1"; context.contains(key);
       key = "device_" + std::to_string(run.devices.size() + 1)) {
    Device device{.driver = context.value(key + "_driver", ""), .name = context.at(key)};
    DeviceDescription& description = device.description;
    description.driverVersion = context.value(key + "_driver_version", "");
    description.name = context.value(key + "_hardware", "");
    description.type = context.value(key + "_type", "");
    description.computeUnits =
        numberIn<uint32_t>(context.value(key + "_compute_units", "0"), key + "_compute_units");
    for (const Device& other : run.devices) {
      if (other.name == device.name) refuse("two devices have the name " + inQuotes(device.name));
    }
    run.devices.push_back(std::move(device));
  }
  if (run.devices.empty()) refuse("its context names no device");
  return run;
}

// The id, and the device's index, from such as `latency/add.int/device:2/repeats:3/manual_time`.
std::pair<std::string, size_t> placeOf(std::string_view name, size_t devices) {
  constexpr std::string_view kDevice = "device:";
  constexpr std::array<std::string_view, 6> kAdded{
      kDevice, "repeats:", "iterations:", "min_time:", "min_warmup_time:", "threads:"};
  size_t device = devices == 1 ? 1 : 0;
  // A kernel may itself be called manual_time.
  bool sawClock = false;
  for (size_t slash = name.rfind('/'); slash != std::string_view::npos; slash = name.rfind('/')) {
    const std::string_view last = name.substr(slash + 1);
    if (last == "manual_time" && !sawClock) {
      sawClock = true;
    } else if (std::none_of(kAdded.begin(), kAdded.end(), [&](auto key) { return last.starts_with(key); })) {
      break;
    }
    if (last.starts_with(kDevice)) device = numberIn<size_t>(last.substr(kDevice.size()), "its device");
    name = name.substr(0, slash);
  }
  if (device < 1 || device > devices) refuse("it names none of the context's devices");
  return {std::string(name), device - 1};
}

// Of the timing, it fills in what Google Benchmark's own fields do not give.
Outcome outcomeOfFields(const Json& fields) {
  const std::string name = fields.at("verdict");
  const std::optional<Verdict> verdict = verdictNamed(name);
  if (!verdict) refuse(inQuotes(name) + " is no verdict");
  Outcome outcome{.verdict = *verdict, .stored = Outcome::Words{fields.value("reason", "")}};
  takeTypedFields(fields, outcome);
  if (auto* finding = std::get_if<Finding>(&outcome.why)) finding->text = outcome.stored->reason;
  if (!fields.contains("amount")) return outcome;
  Timing& timing = outcome.timing.emplace(Timing{.amount = fields["amount"], .unit = fields.at("unit")});
  take(fields, "host_clock", timing.hostClock);
  take(fields, "launch", timing.launch);
  take(fields, "sampled", timing.sampled);
  take(fields, "launch_unchecked", timing.launchUnchecked);
  return outcome;
}

Outcome outcomeOfWords(const Json& row) {
  if (row.value("error_occurred", false)) return interpretBenchmarkError(row.at("error_message"));
  if (row.value("skipped", false)) return interpretBenchmarkError(row.at("skip_message"));
  const std::string label = row.value("label", "");
  std::optional<Outcome> outcome = interpretBenchmarkLabel(label);
  if (!outcome) refuse("its label is " + inQuotes(label) + ", and not `VERDICT; AMOUNT UNIT`");
  return std::move(*outcome);
}

double secondsOf(const Json& row) {
  const std::string unit = row.at("time_unit");
  const double time = row.at("real_time");
  for (const auto& [name, seconds] : {std::pair("ns", 1e-9), {"us", 1e-6}, {"ms", 1e-3}, {"s", 1.0}}) {
    if (unit == name) return time * seconds;
  }
  refuse(inQuotes(unit) + " is no unit of time");
}

// Counters are written as floats.
uint64_t countOf(const Json& row, const char* counter, double otherwise) {
  take(row, counter, otherwise);
  if (otherwise < 0 || otherwise > 1e18) refuse(inQuotes(counter) + " is out of range");
  return std::llround(otherwise);
}

// `throughput/ldexp.float4_int` has the builtin `ldexp` and the type `float4`.
Accuracy accuracyOf(const Json& row, const std::string& id) {
  const std::string name = id.substr(id.rfind('/') + 1);
  const size_t dot = name.find('.');
  Accuracy accuracy{.builtin = name.substr(0, dot), .unit = "ulp", .worst = row.at("max_ulps")};
  for (const std::string& type : text::split(name.substr(dot + 1), "_")) {
    const bool isFloat = type.starts_with("half") || type.starts_with("float") || type.starts_with("double");
    if (accuracy.type.empty() || (isFloat && type.size() > accuracy.type.size())) accuracy.type = type;
  }
  if (row.contains("allowed_ulps") && row["allowed_ulps"].is_number())
    accuracy.allowed = row["allowed_ulps"].get<double>();
  return accuracy;
}

// Of one repetition, or of their median.
Outcome outcomeOfRow(const Json& row, const std::string& id) {
  Outcome outcome = row.contains("clverdict") ? outcomeOfFields(row["clverdict"]) : outcomeOfWords(row);
  if (outcome.verdict != Verdict::Pass && outcome.verdict != Verdict::Undetermined) outcome.timing.reset();
  if (!outcome.timing) return outcome;
  Timing& timing = *outcome.timing;
  timing.seconds = secondsOf(row);
  timing.samples = countOf(row, "samples", 1);
  timing.chain = countOf(row, "chain", 0);
  take(row, "spread", timing.spread);
  take(row, "growth", timing.growth);
  if (!isFigure(timing)) refuse(kNoFigure);
  if (row.contains("max_ulps") && !row["max_ulps"].is_null()) outcome.accuracy = accuracyOf(row, id);
  return outcome;
}

double standardDeviationOf(const std::vector<double>& values) {
  if (values.size() < 2) return 0;
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count - 1));
}

// The scatter within repetitions and that among them add up as variances do.
void widenSpread(Timing& timing, double deviationOfSeconds) {
  timing.spread = std::hypot(timing.spread, kSpreadPerDeviation * deviationOfSeconds / timing.seconds);
}

// The rows of one benchmark on one device.
struct BenchmarkRows {
  std::string id;
  size_t device = 0;
  std::vector<const Json*> repetitions;
  std::map<std::string, const Json*> aggregates;  // by name

  Outcome outcome() const { return repetitions.empty() ? ofAggregates() : ofRepetitions(); }

 private:
  Outcome ofAggregates() const {
    const auto middle = aggregates.find(aggregates.contains("median") ? "median" : "mean");
    if (middle == aggregates.end()) refuse("it has no repetition, median or mean");
    Outcome folded = outcomeOfRow(*middle->second, id);
    if (!folded.timing) return folded;
    folded.timing->samples *= countOf(*middle->second, "repetitions", 1);
    if (aggregates.contains("stddev")) widenSpread(*folded.timing, secondsOf(*aggregates.at("stddev")));
    return folded;
  }

  Outcome ofRepetitions() const {
    std::vector<Outcome> all;
    all.reserve(repetitions.size());
    for (const Json* row : repetitions) all.push_back(outcomeOfRow(*row, id));
    // One repetition that went wrong takes the figure from all, and a fault says most.
    for (const bool onlyFaults : {true, false}) {
      for (const Outcome& each : all) {
        if (onlyFaults ? isDriverFault(each.verdict) : !each.timing) return each;
      }
    }
    Outcome folded = all.front();
    Timing& timing = *folded.timing;
    std::vector<double> seconds, spreads;
    timing.samples = 0;
    for (const Outcome& each : all) {
      if (each.timing->unit != timing.unit) refuse("its repetitions count different things");
      seconds.push_back(each.timing->seconds * (timing.amount / each.timing->amount));
      spreads.push_back(each.timing->spread);
      timing.samples += each.timing->samples;
      timing.hostClock |= each.timing->hostClock;
      if (each.verdict != Verdict::Pass) folded.verdict = each.verdict;
      if (each.accuracy && (!folded.accuracy || each.accuracy->worst > folded.accuracy->worst))
        folded.accuracy = each.accuracy;
    }
    timing.seconds = medianOf(seconds);
    timing.spread = medianOf(spreads);
    widenSpread(timing, standardDeviationOf(seconds));
    return folded;
  }
};

// Calls `read`, and puts `where` before whatever it finds wrong.
template <class Read>
void within(const std::string& where, Read read) {
  try {
    read();
  } catch (const Json::exception& error) {
    refuse(where + ": " + text::printableLine(messageOf(error)));
  } catch (const std::invalid_argument& error) {
    refuse(where + ": " + error.what());
  }
}

// In the order in which each first appears.
std::vector<BenchmarkRows> gatherRows(const Json& rows, size_t devices) {
  std::vector<BenchmarkRows> gathered;
  std::map<std::pair<std::string, size_t>, size_t> indices;
  size_t number = 0;
  for (const Json& row : rows) {
    within("row " + std::to_string(++number) + " of `benchmarks` is damaged", [&] {
      const auto place = placeOf(row.at("run_name").get<std::string>(), devices);
      const auto [index, isNew] = indices.try_emplace(place, gathered.size());
      if (isNew) gathered.push_back({place.first, place.second});
      BenchmarkRows& own = gathered[index->second];
      if (row.value("run_type", "") == "aggregate") {
        own.aggregates[row.at("aggregate_name")] = &row;
      } else {
        own.repetitions.push_back(&row);
      }
    });
  }
  return gathered;
}

BenchmarkFile contentsOf(const Json& document) {
  if (!document.contains("context") || !document.contains("benchmarks") || !document["benchmarks"].is_array())
    refuse(std::string("it is not Google Benchmark's JSON; ") + kWanted);
  if (!document["context"].contains("clverdict_version"))
    refuse(std::string("it holds another program's benchmarks; ") + kWanted);
  BenchmarkFile file;
  within("its context is damaged", [&] { file.run = runOfContext(document["context"]); });
  for (const BenchmarkRows& rows : gatherRows(document["benchmarks"], file.run.devices.size())) {
    Record record{.result = {.id = rows.id, .device = rows.device}, .seed = file.run.seed};
    within(inQuotes(rows.id) + " is damaged", [&] { record.result.outcome = rows.outcome(); });
    record.status = statusOf(record.result.outcome);
    file.records.push_back(std::move(record));
  }
  return file;
}

}  // namespace

std::string benchmarkFieldsOf(const Outcome& outcome, const std::optional<Timing>& timing) {
  Json fields{{"verdict", nameOf(outcome.verdict)}};
  if (const std::string reason = reasonOf(outcome); !reason.empty()) {
    fields["reason"] = text::printableLine(text::abridged(reason, kReasonLimit));
    putTypedFields(fields, outcome);
  }
  if (timing) {
    fields["amount"] = timing->amount;
    fields["unit"] = timing->unit;
    if (timing->hostClock) fields["host_clock"] = true;
    if (!timing->launch.empty()) fields["launch"] = timing->launch;
    if (timing->sampled > 0) fields["sampled"] = timing->sampled;
    if (timing->launchUnchecked) fields["launch_unchecked"] = true;
  }
  return jsonText(fields);
}

bool isBenchmarkFile(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode);
}

bool isSketch(const DeviceDescription& description) {
  return description.platform.empty() && description.version.empty() && description.profile.features.empty();
}

BenchmarkFile readBenchmarkFile(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::system_error(errno, std::generic_category(), "cannot read " + path);
  std::ostringstream bytes;
  bytes << stream.rdbuf();
  BenchmarkFile file;
  try {
    within("cannot read " + path, [&] { file = contentsOf(documentOf(bytes.str())); });
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(error.what());
  }
  return file;
}

}  // namespace clv::store
