#include "runner/report/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "runner/base/process/interrupt.h"
#include "runner/base/text.h"
#include "runner/report/entry.h"
#include "runner/store/benchmark_file.h"
#include "runner/store/figures.h"
#include "runner/store/reader.h"
#include "runner/store/resumable.h"

namespace clv::report {
namespace {

using store::isSketch;
using store::Reader;

const std::set<std::string> kOptionsOfOnePart{"sweep",   "type",   "width",
                                              "samples", "sample", store::kRouteOption};

void forEachIn(const std::string& folder, Reader::Programs programs,
               const std::function<void(Record&)>& visit) {
  for (Reader reader(folder, programs); std::optional<Record> record = reader.next();) {
    process::throwIfInterrupted();
    visit(*record);
  }
}

std::string keyOf(size_t column, const Record& record) {
  return std::to_string(column) + " " + record.result.id;
}

// Two records with the same one say the same of the same work.
std::string essenceOf(const store::Run& run, const Record& record) {
  const Outcome& outcome = record.result.outcome;
  // Only what a run's folder and its JSON file both hold.
  if (store::isBenchmark(run, record.result))
    return fmt::format("{} {} {:.6g}", nameOf(outcome.verdict), record.seed,
                       outcome.timing ? outcome.timing->rate() : 0);
  return fmt::format("{} {} {} {} {}", nameOf(outcome.verdict), nameOf(record.status), record.seed,
                     outcome.trace.inputsHash, outcome.sweep ? outcome.sweep->inputs : 0);
}

bool isSameModel(const DeviceDescription& a, const DeviceDescription& b) {
  if (isSketch(a) || isSketch(b)) return a.name == b.name && a.driverVersion == b.driverVersion;
  const auto modelOf = [](const DeviceDescription& each) {
    return std::tie(each.platform, each.name, each.version, each.driverVersion, each.profile.features);
  };
  return modelOf(a) == modelOf(b);
}

// Paths are left out, since each machine may keep the inputs in its own place.
bool selectsAlike(const store::RunOptions& a, const store::RunOptions& b) {
  return a.paths.size() == b.paths.size() && a.filters == b.filters && a.quick == b.quick &&
         a.others == b.others;
}

Route routeOf(const store::RunOptions& options) {
  const auto name = options.others.find(store::kRouteOption);
  return name == options.others.end() ? Route::Source : routeNamed(name->second).value_or(Route::Source);
}

// Such as "1, 4-7".
std::string gapsIn(const std::set<uint32_t>& present, uint32_t count) {
  std::vector<std::string> gaps;
  uint64_t next = 1;
  const auto reach = [&](uint64_t index) {
    if (index > next)
      gaps.push_back(index == next + 1 ? std::to_string(next) : fmt::format("{}-{}", next, index - 1));
    next = index + 1;
  };
  for (const uint32_t index : present) reach(index);
  reach(uint64_t{count} + 1);
  return text::join(gaps, ", ");
}

}  // namespace

Merge::Merge(const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) addPart(folder);
  for (size_t column = 0; column < columns_.size(); ++column) checkShards(column);
  describeRun();
  notePartialRuns();
}

void Merge::addNote(const std::string& note) {
  if (std::find(run_.notes.begin(), run_.notes.end(), note) == run_.notes.end()) run_.notes.push_back(note);
}

void Merge::addPart(const std::string& folder) {
  Part part{folder, store::readRun(folder)};
  if (!part.run.finished) {
    addNote(folder + " did not finish, so cases are missing" +
            (store::isResumable(part.run) ? "; `clverdict run --resume` can finish it." : "."));
    complete_ = false;
  }
  for (const std::string& note : part.run.notes) addNote(note);
  if (!part.run.mergedFrom.empty() && part.run.exitCode == 2) complete_ = false;
  for (size_t device = 0; device < part.run.devices.size(); ++device)
    part.columns.push_back(columnFor(part, device));
  for (size_t device = 0; device < part.columns.size(); ++device) join(part.columns[device], part, device);

  // With its programs, so that damage shows before anything is written.
  uint64_t results = 0, repeats = 0;
  store::DiskMap own;
  forEachIn(folder, Reader::Programs::Load, [&](const Record& record) {
    const std::string key = keyOf(part.columns[record.result.device], record);
    ++results;
    outcomes_.insert(key, essenceOf(part.run, record));
    if (own.insert(key)) return;
    if (outcomes_.find(key) != essenceOf(part.run, record))
      throw std::runtime_error(folder + " has two different results for " + record.result.id);
    ++repeats;
  });
  if (const uint64_t written = store::resultsWrittenTo(folder, part.run);
      part.run.finished && results < written) {
    addNote(fmt::format("{} has only {} of its {} results: results.jsonl was cut short.", folder, results,
                        written));
    complete_ = false;
  }
  if (repeats > 0)
    addNote(fmt::format("{} lists cases twice, which are counted once: {} of them.", folder, repeats));
  parts_.push_back(std::move(part));
}

size_t Merge::columnFor(const Part& part, size_t device) {
  const std::string& name = part.run.devices[device].name;
  std::vector<size_t> namesakes;
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (columns_[column].name == name && !columns_[column].parts.empty()) namesakes.push_back(column);
  }
  // A machine's shards belong together, in whatever order they come.
  std::stable_partition(namesakes.begin(), namesakes.end(),
                        [&](size_t column) { return machinesOf(column).contains(part.run.machine); });
  std::string obstacle;
  for (const size_t column : namesakes) {
    const Overlap overlap = overlapOf(column, part, device);
    obstacle = obstacleTo(column, part, device, overlap);
    if (!obstacle.empty()) continue;
    if (overlap.cases > 0) {
      addNote(fmt::format(
          "{} repeats cases of {} with the same verdicts, which are counted once: {} of them, such as {}.",
          part.folder, run_.devices[column].name, overlap.cases, overlap.example));
    }
    return column;
  }
  const size_t column = addColumn(part.run.devices[device]);
  if (!obstacle.empty())
    addNote(fmt::format("{} is given twice, {}. That of {} stands apart as {}.", name, obstacle, part.folder,
                        run_.devices[column].name));
  return column;
}

std::string Merge::obstacleTo(size_t column, const Part& part, size_t device, const Overlap& overlap) const {
  if (!isSameModel(run_.devices[column].description, part.run.devices[device].description))
    return "for devices that describe themselves differently";
  const uint32_t ours = columns_[column].timedUnits,
                 theirs = part.run.devices[device].description.computeUnits;
  if (store::hasBenchmarks(part.run) && ours != 0 && theirs != 0 && ours != theirs)
    return fmt::format("timed with {} and with {} compute units", ours, theirs);
  if (overlap.cases == 0) return "";
  if (const std::string changes = changesOfVariables(run_.devices[column], part.run.devices[device]);
      !changes.empty())
    return "with other variables (" + changes + ")";
  const std::set<std::string> machines = machinesOf(column);
  if (!machines.empty() && !part.run.machine.empty() && !machines.contains(part.run.machine))
    return fmt::format("by the machines {} and {}", *machines.begin(), part.run.machine);
  if (overlap.conflictIsTimed) return "with another figure for " + overlap.conflict;
  return overlap.conflict.empty() ? "" : "with another verdict, seed or input for " + overlap.conflict;
}

Merge::Overlap Merge::overlapOf(size_t column, const Part& part, size_t device) const {
  Overlap overlap;
  forEachIn(part.folder, Reader::Programs::Leave, [&](const Record& record) {
    const auto earlier =
        record.result.device == device ? outcomes_.find(keyOf(column, record)) : std::nullopt;
    if (!earlier) return;
    if (++overlap.cases == 1) overlap.example = record.result.id;
    if (!overlap.conflict.empty() || *earlier == essenceOf(part.run, record)) return;
    overlap.conflict = record.result.id;
    overlap.conflictIsTimed = record.result.outcome.timing.has_value();
  });
  return overlap;
}

size_t Merge::addColumn(const Device& device) {
  Device merged = device;
  const auto hasThatName = [&](const Device& other) { return other.name == merged.name; };
  for (int number = 2; std::any_of(run_.devices.begin(), run_.devices.end(), hasThatName); ++number)
    merged.name = fmt::format("{} #{}", device.name, number);
  run_.devices.push_back(std::move(merged));
  columns_.push_back({device.name});
  return columns_.size() - 1;
}

// The column takes the fullest description, and the compute units that its figures were measured with.
void Merge::join(size_t column, const Part& part, size_t device) {
  Column& joined = columns_[column];
  DeviceDescription& ours = run_.devices[column].description;
  const DeviceDescription& theirs = part.run.devices[device].description;
  joined.parts.push_back(parts_.size());
  if (const std::string changes = changesOfVariables(run_.devices[column], part.run.devices[device]);
      !changes.empty())
    addNote(fmt::format("The variables of {} differ in {}: {}.", run_.devices[column].name, part.folder,
                        changes));
  if (store::hasBenchmarks(part.run) && theirs.computeUnits != 0) joined.timedUnits = theirs.computeUnits;
  if (isSketch(ours) && !isSketch(theirs)) ours = theirs;
  if (joined.timedUnits != 0) ours.computeUnits = joined.timedUnits;
}

std::set<std::string> Merge::machinesOf(size_t column) const {
  std::set<std::string> machines;
  for (const size_t part : columns_[column].parts) machines.insert(parts_[part].run.machine);
  machines.erase("");
  return machines;
}

void Merge::checkShards(size_t column) {
  const std::string& name = run_.devices[column].name;
  if (const std::set<std::string> machines = machinesOf(column); machines.size() > 1) {
    addNote(fmt::format("The cases of {} ran on {} machines, and stand together: {}.", name, machines.size(),
                        text::abridged(text::join({machines.begin(), machines.end()}, ", "), 200)));
  }
  using Split = std::pair<uint32_t, Route>;  // each route is run, and split, on its own
  std::map<Split, std::set<uint32_t>> indicesBySplit;
  std::map<Split, const Part*> firstBySplit;
  for (const size_t index : columns_[column].parts) {
    const Part& part = parts_[index];
    const auto [shard, count] = part.run.shard;
    const Split split{count, routeOf(part.run.options)};
    indicesBySplit[split].insert(shard);
    const Part& first = *firstBySplit.try_emplace(split, &part).first->second;
    if (count == 1 || selectsAlike(first.run.options, part.run.options)) continue;
    addNote(fmt::format("{} and {} are shards of different selections, so cases may be missing.",
                        first.folder, part.folder));
    complete_ = false;
  }
  for (const auto& [split, indices] : indicesBySplit) {
    const auto [count, route] = split;
    if (indices.size() == count) continue;
    addNote(fmt::format("Missing for {}: shard {} of {}.",
                        route == Route::Source ? name : fmt::format("{} via {}", name, nameOf(route)),
                        gapsIn(indices, count), count));
    complete_ = false;
  }
}

void Merge::describeRun() {
  const Part& first = parts_.front();
  run_.clverdictVersion = first.run.clverdictVersion;
  run_.clangVersion = first.run.clangVersion;
  run_.seed = first.run.seed;
  run_.options = first.run.options;
  run_.finished = true;
  for (const Part& part : parts_) {
    run_.mergedFrom.push_back(part.folder);
    const store::RunOptions& options = part.run.options;
    const auto compare = [&](const char* what, const std::string& theirs, const std::string& ours) {
      if (theirs != ours)
        addNote(fmt::format("The {} differ: {} has `{}`, and {} has `{}`.", what, first.folder, ours,
                            part.folder, theirs));
    };
    compare("seeds", std::to_string(part.run.seed), std::to_string(run_.seed));
    compare("versions of clverdict", part.run.clverdictVersion, run_.clverdictVersion);
    if (!store::isBenchmarkFile(first.folder) && !store::isBenchmarkFile(part.folder)) {
      compare("build options", text::join(options.buildOptions, " "),
              text::join(first.run.options.buildOptions, " "));
    }
    // The merged run claims only what holds for all of its parts.
    if (options.choice.library != run_.options.choice.library) run_.options.choice.library.clear();
    if (options.choice.text != run_.options.choice.text) run_.options.choice.text.clear();
    if (options.choice.label != run_.options.choice.label) run_.options.choice.label.clear();
    if (options.filters != run_.options.filters) run_.options.filters.clear();
    std::erase_if(run_.options.others, [&](const auto& own) {
      const auto theirs = options.others.find(own.first);
      return kOptionsOfOnePart.contains(own.first) &&
             (theirs == options.others.end() || theirs->second != own.second);
    });
    if (options.replay.empty()) run_.options.replay.clear();
    run_.options.failedOnly &= options.failedOnly;
    if (run_.options.baseline.empty()) run_.options.baseline = options.baseline;
    run_.options.strict |= options.strict;
    run_.options.quick &= options.quick;
    if (store::hasBenchmarks(run_) || store::hasBenchmarks(part.run)) {
      const bool only = store::hasOnlyBenchmarks(run_) && store::hasOnlyBenchmarks(part.run);
      run_.options.others[store::kBenchOption] = only ? store::kOnlyBenchmarks : store::kSomeBenchmarks;
    }
  }
}

// What the merged run's own options no longer say.
void Merge::notePartialRuns() {
  for (size_t column = 0; column < columns_.size(); ++column) {
    for (const size_t index : columns_[column].parts) {
      const std::string limits = limitsOf(parts_[index].run.options);
      if (limits.empty() || limits == limitsOf(run_.options)) continue;
      addNote(fmt::format("The run of {} in {} was partial: {}.", run_.devices[column].name,
                          parts_[index].folder, limits));
    }
  }
}

void Merge::forEachRecord(const std::function<void(Record&)>& visit) const {
  store::DiskMap given;
  for (const Part& part : parts_) {
    forEachIn(part.folder, Reader::Programs::Load, [&](Record& record) {
      record.result.device = part.columns[record.result.device];
      if (given.insert(keyOf(record.result.device, record))) visit(record);
    });
  }
}

}  // namespace clv::report
