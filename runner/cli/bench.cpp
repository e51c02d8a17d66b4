// `bench`: judges kernels, and times those that are right.
#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "runner/base/text.h"
#include "runner/cli/commands.h"
#include "runner/cli/out_folder.h"
#include "runner/cli/run_setup.h"
#include "runner/device/devices.h"
#include "runner/report/terminal.h"
#include "runner/store/figures.h"
#include "runner/store/writer.h"
#include "runner/tools/bench/catalog.h"
#include "runner/tools/bench/flags.h"
#include "runner/tools/bench/output_file.h"
#include "runner/tools/bench/ranking.h"
#include "runner/tools/bench/schedule.h"

namespace clv::cli {
namespace {

void describeRun(const store::Run& run, bench::Harness& harness) {
  const auto add = [&](const std::string& key, const std::string& value) {
    harness.addContext(key, text::printableLine(value));
  };
  add("clverdict_version", versionText());
  add("seed", std::to_string(run.seed));
  for (size_t i = 0; i < run.devices.size(); ++i) {
    const DeviceDescription& description = run.devices[i].description;
    const std::string key = fmt::format("device_{}", i + 1);
    add(key, run.devices[i].name);
    add(key + "_driver", run.devices[i].driver);
    add(key + "_driver_version", description.driverVersion);
    add(key + "_hardware", description.name);
    add(key + "_type", description.type);
    add(key + "_compute_units", std::to_string(description.computeUnits));
  }
}

// Counts the records, and writes them to the folder if there is one.
class Results {
 public:
  Results(store::Run run, const std::string& out, bool overwrite)
      : run_(std::move(run)), tally_(run_), diagnoser_(run_), figures_(run_.devices.size()) {
    for (size_t device = 0; device < run_.devices.size(); ++device)
      known_.push_back(report::Expectations::load(run_, device));
    if (out.empty()) return;
    folder_.emplace(out, store::Markdown::Write);
    if (!overwrite) folder_->requireNoResults();
  }

  void add(Record record) {
    record.status = known_[record.result.device].statusOf(record.result);
    diagnoser_.diagnose(record);
    tally_.add(record);
    figures_[record.result.device] += record.result.outcome.timing ? 1 : 0;
    // Not sooner, so that a filter that selects nothing leaves earlier results alone.
    if (folder_ && !writer_) writer_.emplace(*folder_, run_);
    if (writer_) writer_->add(record);
  }

  bool empty() const { return tally_.empty(); }

  int finish(std::ostream& out) {
    out << '\n' << tally_.table() << std::flush;
    int exitCode = conclude(tally_);
    for (size_t device = 0; device < figures_.size() && exitCode == report::kExitClean; ++device) {
      if (figures_[device] > 0) continue;
      std::cerr << "clverdict: " << text::printableLine(run_.devices[device].name)
                << ": no benchmark got a figure\n";
      exitCode = report::kExitTrouble;
    }
    if (!writer_) return exitCode;
    writer_->finish(exitCode);
    OutFolder(folder_->path()).conclude(*folder_, out << '\n');
    return exitCode;
  }

 private:
  store::Run run_;
  report::Tally tally_;
  report::Diagnoser diagnoser_;
  // Both by device.
  std::vector<uint64_t> figures_;
  std::vector<report::Expectations> known_;
  std::optional<store::Folder> folder_;
  std::optional<store::Writer> writer_;
};

class BenchCommand final : public Command {
 public:
  Help help() const override {
    return {"bench",
            "Judge kernels, and time those that pass. Google Benchmark's --benchmark_* flags work too.",
            {{"clverdict bench --device pocl --out out", "Time the default selection, and write a report."},
             {"clverdict bench --benchmark_filter='^throughput/(native_)?exp\\.' --benchmark_out=exp.json",
              "Time some benchmarks, and write JSON for compare.py."},
             {"clverdict bench --all --benchmark_list_tests", "List all benchmarks."},
             {"clverdict bench kernels/", "Time your own kernels."},
             {"clverdict bench --tune saxpy.cltmpl", "Rank the variants of a template by speed."}}};
  }

  void declare(Parser& parser) override {
    parser.allowUnknownOptions();
    parser.add({"PATH", "", "Kernel files, folders or datasets. Give none to time the built-in benchmarks."},
               options_.paths);
    parser.add({"-o,--out", "DIR", "Also write the results and a report to this folder."}, out_);
    parser.add({"--overwrite", "", "Replace the results in the output folder. Other files there stay."},
               overwrite_);
    addStrictOption(parser, options_.strict);
    parser.add(
        {"--tune", "FILE", "Rank the variants of a template, or of a kernel with `variant` directives."},
        tuned_);
    parser.add({"--all", "", "Take every built-in benchmark, and not only the default selection."}, all_);
    parser.add(
        {"--filter", "GLOB", "Take the benchmarks whose name matches, even outside the default selection."},
        filter_.filters);
    parser.add(
        {"--chain", "N", "Make each chain about N calls long. By default the length suits the device."},
        chain_, {1, uint64_t{1} << 30});
    addDeviceOptions(parser, options_.choice);
    parser.add({"--sample", "N", "Take only N rows or files, chosen by the seed."}, options_.sampleSize, {1});
    parser.add({"--seed", "N", "Choose other inputs with this seed."}, options_.settings.seed);
    addReadingOptions(parser, options_);
    parser.addSeconds(
        {"--timeout", "S",
         "Allow S seconds of CPU time for a small kernel's build or launch. Larger ones get more."},
        options_.settings.timeoutSeconds);
    parser.add(
        {"--baseline", "PATH",
         "Do not fail the run for the faults that this file lists. A folder holds DRIVER/baseline.csv."},
        options_.baseline);
    parser.add({"--no-cache", "", "Search for launches anew, and neither read nor write the cache."},
               options_.settings.noCache);
  }

  int execute(const Parser& parser) override {
    checkOptions(parser);
    const bench::HarnessFlags flags(parser.unknownOptions());
    bench::OutputFile file(flags.onlyLists() ? "" : flags.outputPath(), flags.outputFormat() == "json");
    bench::Harness& harness = bench::loadHarness();
    for (const std::string& word : harness.takeFlags(flags.words(file.draft()))) {
      if (word != "--") throwUsageError("bench cannot use " + text::printableLine(word));
    }
    const store::Run run = openDevices();
    if (!flags.onlyLists()) return measure(run, flags, harness, file);
    requireAny(harness.list(bench::Schedule(selectedBenchmarks(flags), devices_, {}, false).entries()) > 0);
    return report::kExitClean;
  }

 private:
  static void requireAny(bool any) {
    if (!any)
      throw std::runtime_error("no benchmark was selected; --all --benchmark_list_tests shows their names");
  }

  int measure(const store::Run& run, const bench::HarnessFlags& flags, bench::Harness& harness,
              bench::OutputFile& file) {
    for (bench::BenchDevice& device : devices_) {
      device.open();
      if (&device != &devices_.front()) device.session().dismissDriver();
    }
    Results results(run, out_, overwrite_);
    file.open();
    describeRun(run, harness);
    bench::Ranking ranking;
    const std::string display = flags.displayFormat();
    size_t shownDevice = SIZE_MAX;
    const auto onDone = [&](bench::Measurement& done) {
      const Record record = done.record();
      if (display.empty()) {
        if (std::exchange(shownDevice, record.result.device) != record.result.device)
          std::cout << report::wrapped(run.devices[shownDevice].name + ":", 0);
        std::cout << report::benchmarkLinesOf(record.result) << std::flush;
      }
      results.add(record);
      if (!tuned_.empty()) ranking.add(record, done.takeFootprint());
    };
    bench::Schedule schedule(selectedBenchmarks(flags), devices_,
                             {[&](bench::Recipe& recipe) { adapt(recipe); }, onDone}, flags.interleaves());
    try {
      schedule.run(harness, {display, file.draft().empty() ? "" : flags.outputFormat()});
      requireAny(!results.empty());
    } catch (const std::exception&) {
      if (!results.empty()) file.commit(/*wasStopped=*/true);
      throw;
    }
    file.commit(/*wasStopped=*/false);

    std::ostream& out = display.empty() || display == "console" ? std::cout : std::cerr;
    out << ranking.table(run.devices);
    return results.finish(out);
  }

  void checkOptions(const Parser& parser) {
    checkOutOption(parser, out_);
    if (parser.given("--tune")) {
      if (tuned_.empty() || !options_.paths.empty())
        throwUsageError("--tune takes one file, and no PATH beside it");
      options_.paths = {tuned_};
    }
    if (!options_.paths.empty()) return;
    for (const std::string name : {"--sample", "--column", "-D", "-I", "--build-options", "--directives"}) {
      if (parser.given(name)) throwUsageError(name + " is for your own kernels, so give a PATH");
    }
  }

  store::Run openDevices() {
    store::Run run{.seed = options_.settings.seed, .options = runOptionsOf(options_)};
    run.options.filters = filter_.filters;
    run.options.others[store::kBenchOption] = store::kOnlyBenchmarks;
    run.devices = device::listDevices(options_.choice, device::Threads::All).devices;
    session::Settings settings = options_.settings;
    if (!settings.noCache) settings.cache = planner::Cache::open();
    for (const Device& device : run.devices) devices_.emplace_back(device, devices_.size(), settings);
    run.clangVersion = devices_.front().session().planner().clangVersion();
    return run;
  }

  std::vector<bench::Benchmark> selectedBenchmarks(const bench::HarnessFlags& flags) {
    source::InputRequest request = inputRequestOf(options_);
    std::vector<bench::Benchmark> benchmarks =
        options_.paths.empty() ? bench::builtInBenchmarks(request.roots.front().path)
                               : bench::kernelBenchmarks(std::move(request), devices_.front());
    const bool takesAll = all_ || flags.choosesByName() || !filter_.filters.empty();
    std::erase_if(benchmarks, [&](const bench::Benchmark& benchmark) {
      return !(takesAll || benchmark.featured) || !filter_.matches(benchmark.name);
    });
    return benchmarks;
  }

  void adapt(bench::Recipe& recipe) const {
    recipe.isVariant = !tuned_.empty();
    if (auto* repeated = std::get_if<bench::Repeated>(&recipe.method)) repeated->fixedSteps = chain_;
  }

  Options options_;
  Selection filter_;
  std::string out_, tuned_;
  bool overwrite_ = false, all_ = false;
  uint64_t chain_ = 0;
  std::deque<bench::BenchDevice> devices_;
};

}  // namespace

std::unique_ptr<Command> benchCommand() { return std::make_unique<BenchCommand>(); }

}  // namespace clv::cli
