#include "runner/cli/run_setup.h"

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "runner/base/text.h"
#include "runner/device/devices.h"
#include "runner/model/wording.h"
#include "runner/planner/planner.h"
#include "runner/report/next_commands.h"
#include "runner/source/replay/replay.h"
#include "runner/store/pairing.h"
#include "runner/store/reader.h"

namespace clv::cli {
namespace {

// An empty path names nothing, as for --baseline.
std::vector<std::string> namedIn(std::vector<std::string> paths) {
  std::erase(paths, "");
  return paths;
}

source::ReplayRequest replayRequestOf(const Options& options) {
  return {options.replay, options.failedOnly, options.settings.selection, options.shard, options.strict};
}

// A driver that no longer loads must not look like one that was mended.
void requireDevicesOfFaults(const Options& options, const std::vector<std::optional<size_t>>& partners) {
  store::Reader reader(options.replay, store::Reader::Programs::Leave);
  while (const std::optional<Record> record = reader.next()) {
    const Result& result = record->result;
    if (partners[result.device] || !isDriverFault(result.outcome.verdict) ||
        !options.settings.selection.matches(result.id))
      continue;
    const Device& device = reader.run().devices[result.device];
    throw std::runtime_error("cannot replay the faults of " + device.name +
                             ", which is not here; choose a device with --device or --icd" +
                             (device.library.empty() ? "" : ". The run used --icd " + device.library));
  }
}

// Unless the user chooses, a replay keeps to the devices that it knows, if any of them is here.
std::vector<Device> devicesFor(const Options& options) {
  if (!options.replay.empty()) tellOfMissingLauncher(store::readRun(options.replay).devices, options.choice);
  std::vector<Device> found = device::findDevices(options.choice);
  if (options.replay.empty() || !options.choice.text.empty() || !options.choice.library.empty()) return found;
  const std::vector<std::optional<size_t>> partners =
      store::pairDevices(store::readRun(options.replay).devices, found);
  std::vector<Device> known;
  for (const std::optional<size_t>& partner : partners) {
    if (partner) known.push_back(found[*partner]);
  }
  if (known.empty()) return found;
  if (options.failedOnly && known.size() < partners.size()) requireDevicesOfFaults(options, partners);
  return known;
}

}  // namespace

void tellOfMissingLauncher(const std::vector<Device>& recorded, const DeviceChoice& choice) {
  const auto elsewhere =
      std::ranges::find_if(recorded, [](const Device& device) { return device.launcher.isGiven(); });
  if (elsewhere == recorded.end() || choice.launcher.isGiven()) return;
  std::cerr << "clverdict: the run used" << text::printableLine(report::launcherWords(elsewhere->launcher))
            << "; without that, this uses the drivers of this machine\n";
}

void tellOfOtherVariables(const std::vector<Device>& recorded, const std::vector<Device>& present) {
  const std::vector<std::optional<size_t>> partners = store::pairDevices(recorded, present);
  for (size_t i = 0; i < recorded.size(); ++i) {
    const std::string changes = partners[i] ? changesOfVariables(recorded[i], present[*partners[i]]) : "";
    if (!changes.empty())
      std::cerr << "clverdict: the driver's variables differ from the run's: " << text::printableLine(changes)
                << '\n';
  }
}

store::RunOptions runOptionsOf(const Options& options) {
  const session::Settings& settings = options.settings;
  store::RunOptions recorded{.paths = options.paths,
                             .filters = settings.selection.filters,
                             .quick = settings.selection.quick,
                             .choice = options.choice,
                             .buildOptions = options.buildOptions(),
                             .baseline = options.baseline,
                             .skips = namedIn(options.skips),
                             .flakes = namedIn(options.flakes),
                             .allowImprovements = options.allowImprovements,
                             .strict = options.strict,
                             .replay = options.replay,
                             .failedOnly = options.failedOnly,
                             .jobs = settings.jobs,
                             .timeoutSeconds = settings.timeoutSeconds,
                             .noCache = settings.noCache};
  if (!options.sideFile.empty()) recorded.others["directives"] = options.sideFile;
  if (options.column != source::kDefaultColumn) recorded.others["column"] = options.column;
  if (options.sampleSize > 0) recorded.others["sample"] = std::to_string(options.sampleSize);
  if (settings.selection.route != Route::Source) recorded.others[store::kRouteOption] = options.via;
  return recorded;
}

void requireToolsOf(Route route, const std::vector<Device>& devices) {
  const auto takesSpirv = [](const Device& device) { return !device.description.spirvVersions.empty(); };
  if (route == Route::Spirv && std::ranges::any_of(devices, takesSpirv)) planner::findSpirvTools();
}

RunSetup::RunSetup(const Options& options)
    : options_(options),
      run_{.seed = options.settings.seed, .options = runOptionsOf(options), .shard = options.shard} {
  if (!options.settings.noCache) cache_ = planner::Cache::open();
  if (options.replay.empty()) inputs_.emplace(inputRequestOf(options));
  run_.devices = devicesFor(options);
  requireToolsOf(options.settings.selection.route, run_.devices);
  if (!options.replay.empty()) tellOfOtherVariables(store::readRun(options.replay).devices, run_.devices);
  if (inputs_) {
    batches_.emplace(*inputs_, options.shard);
  } else {
    replay_ = source::openReplay(replayRequestOf(options), run_.devices);
    // A fault was confirmed in a program of its own, so that is where to look for it again.
    batches_.emplace(*replay_, Shard{}, options.failedOnly ? 1 : source::Batches::kGeneratedCases);
  }
  for (size_t device = 0; device < run_.devices.size(); ++device) {
    const report::Expectations& known = expectations_.emplace_back(report::Expectations::load(run_, device));
    if (!known.hash.empty()) run_.options.others["hash_of_baseline_skips_flakes"] += known.hash;
    if (!known.lacksBaseline) continue;
    const std::string lack = options.baseline + " has no " + run_.devices[device].driver + "/baseline.csv";
    std::cerr << "clverdict: " << text::printableLine(lack) << ", so no fault of that driver is known\n";
  }
}

store::Run RunSetup::start() {
  session::Settings settings = options_.settings;
  settings.cache = cache_;
  settings.isSkipped = [this](size_t device, const std::string& id) {
    return expectations_[device].skips.matches(id);
  };
  settings.isKnownFault = [this](size_t device, const std::string& id, Verdict verdict) {
    return expectations_[device].baseline.expects(id, statusOf(Outcome{verdict}));
  };
  run_.devices = jobs_.emplace(run_.devices, std::move(settings)).devices();
  return run_;
}

std::string RunSetup::clangVersion() const { return planner::Planner(cache_).clangVersion(); }

std::optional<RunSetup::Skipped> RunSetup::skipBatch(const session::EarlierIncludes& earlier) {
  const std::optional<Batch> batch = batches_->next();
  if (!batch) return std::nullopt;
  return Skipped{batch->front().file, jobs_->fingerprint(*batch, earlier), programsIn(*batch)};
}

bool RunSetup::judge(const OnRecords& onRecords, const std::function<void(size_t programs)>& onBatchDone) {
  uint64_t failures = 0;
  report::Diagnoser diagnoser(run_);
  const auto withStatuses = [&](std::vector<Record>& records, const std::string& fingerprint) {
    for (Record& record : records) {
      record.status = expectations_[record.result.device].statusOf(record.result);
      diagnoser.diagnose(record);
      failures += failsTheJob(record.status, options_.strict) ? 1 : 0;
    }
    onRecords(records, fingerprint);
    return options_.maxFailures == 0 || failures < options_.maxFailures;
  };
  return jobs_->run(*batches_, {onBatchDone, withStatuses});
}

std::string RunSetup::remarks() const {
  if (!inputs_ || inputs_->repeatedRows() == 0) return "";
  return "Rows that repeat an earlier one, and share its case: " + std::to_string(inputs_->repeatedRows()) +
         "\n";
}

int listRecordedCases(const Options& options) {
  const std::unique_ptr<source::CaseSource> cases = source::openReplay(replayRequestOf(options), {});
  while (const std::optional<Case> each = cases->next()) std::cout << text::printableLine(each->id) << '\n';
  return report::kExitClean;
}

int conclude(const report::Tally& tally) {
  std::cout.flush();
  for (const std::string& trouble : tally.troubles()) std::cerr << "clverdict: " << trouble << '\n';
  if (tally.failingFaults() > 0) {
    if (tally.newFaults() < tally.failingFaults()) {
      std::cerr << "clverdict: driver faults: " << tally.failingFaults()
                << "; of these, new: " << tally.newFaults() << "; only --baseline excuses a recognised one";
    } else {
      std::cerr << "clverdict: new driver faults: " << tally.newFaults();
      if (tally.recognisedFaults() > 0) std::cerr << "; of these, recognised: " << tally.recognisedFaults();
    }
    std::cerr << '\n';
  }
  if (tally.strictWarnings() > 0)
    std::cerr << "clverdict: new warnings or hazards, under --strict: " << tally.strictWarnings() << '\n';
  if (tally.improvements() > 0) {
    std::cerr << "clverdict: known faults that now pass: " << tally.improvements()
              << "; take them out of the baseline, or add --allow-improvements\n";
  }
  return tally.exitCode();
}

}  // namespace clv::cli
