// `run` and `check`: the same pipeline, for a folder of results and for a reader.
#include <iostream>

#include "runner/cli/commands.h"
#include "runner/cli/options.h"
#include "runner/oracle/oracle.h"
#include "runner/pipeline/pipeline.h"
#include "runner/report/result_files.h"
#include "runner/report/tally.h"
#include "runner/report/terminal.h"
#include "runner/text/text.h"

namespace clv::cli {
namespace {

constexpr uint64_t kLinesShown = 50;

// A column is headed by the driver alone where that is enough to tell it from the others.
report::Tally tallyFor(const std::vector<device::Device>& devices, const Options& options) {
  std::set<std::string> drivers;
  for (const device::Device& device : devices) drivers.insert(device.driver);
  const bool brief = devices.size() > 1 && drivers.size() == devices.size() && options.choice.label.empty();
  report::Tally tally;
  for (const device::Device& device : devices) {
    tally.addDevice(brief ? device.driver : device.name,
                    options.baseline.empty() ? report::Baseline()
                                             : report::Baseline::load(options.baseline, device.driver));
  }
  return tally;
}

int conclude(const report::Tally& tally) {
  std::cout.flush();
  for (const std::string& trouble : tally.troubles()) std::cerr << "clverdict: " << trouble << '\n';
  if (tally.newFaults() > 0) std::cerr << "clverdict: new driver faults: " << tally.newFaults() << '\n';
  return tally.exitCode();
}

int run(const Options& options, const std::string& out) {
  dataset::Inputs inputs(inputRequestOf(options));
  const std::vector<device::Device> devices = device::findDevices(options.choice);
  report::Tally tally = tallyFor(devices, options);
  const std::string clangVersion = oracle::Oracle().clangVersion();
  pipeline::Pipeline pipeline(devices, options.settings);
  // Opened at the first result, so that a run that selects nothing leaves earlier results alone.
  std::optional<report::ResultFiles> files;

  report::ProgressBar bar(report::ProgressBar::isVisible() ? inputs.estimateSize() : 0);
  uint64_t notable = 0;
  const auto record = [&](const judge::Result& result) {
    if (!files) {
      files.emplace(out,
                    report::RunRecord{options.paths, options.buildOptions(), options.baseline, options.choice,
                                      options.settings, clangVersion, pipeline.devices()});
    }
    files->add(result);
    if (!tally.add(result) || ++notable > kLinesShown) return;
    bar.erase();
    const std::string where = devices.size() > 1 ? " on " + devices[result.device].name : "";
    std::cout << report::lineOf(result.outcome, result.id + where) << std::endl;
  };
  pipeline.run(inputs, {.onUnitDone = [&] { bar.advance(tally.newFaults()); }, .onResult = record});
  bar.erase();

  if (notable > kLinesShown) std::cout << "... and " << notable - kLinesShown << " more\n";
  if (notable > 0) std::cout << '\n';
  if (!tally.empty()) std::cout << tally.table() << '\n';
  if (inputs.repeatedRows() > 0)
    std::cout << "Rows that repeat an earlier one, and share its case: " << inputs.repeatedRows() << '\n';
  if (files) std::cout << "Results are in " << text::printableLine(out) << ".\n";
  return conclude(tally);
}

int check(const Options& options) {
  dataset::Inputs inputs(inputRequestOf(options));
  const std::vector<device::Device> devices = device::findDevices(options.choice);
  report::Tally tally = tallyFor(devices, options);
  const auto show = [&](const judge::Result& result) {
    const judge::Outcome& outcome = result.outcome;
    tally.add(result);
    std::cout << report::lineOf(outcome, result.id) << '\n';
    std::cout << "  on " << text::printableLine(devices[result.device].name);
    std::cout << (outcome.measures ? ": " + report::lineOf(*outcome.measures) : "") << '\n';
    if (outcome.verdict != judge::Verdict::Pass || outcome.flaky)
      std::cout << report::linesOf(outcome.details);
  };
  pipeline::Pipeline(devices, options.settings)
      .run(inputs, {.onUnitDone = [] { std::cout.flush(); }, .onResult = show});
  return conclude(tally);
}

class RunCommand final : public Command {
 public:
  Help help() const override {
    return {"run",
            "Judge kernels on devices, and write the results",
            {{"clverdict run --quick --out out", "Part of the built-in corpus, on every device"},
             {"clverdict run kernels/ --device pocl --out out", "Your own .cl files, on one driver"},
             {"clverdict run rows.jsonl --out out", "A dataset with a kernel_code column"}}};
  }

  void declare(Parser& parser) override {
    parser.add({"PATH", "", ".cl files, folders and datasets; none for the built-in corpus"}, options_.paths);
    parser.add({"-o,--out", "DIR", "The folder for the results"}, out_);
    parser.add({"--list", "", "Print the ids of the selected cases, and run nothing"}, list_);
    addJudgingOptions(parser, options_);
  }

  int execute(const Parser& /*parser*/) override {
    if (list_) return listCases(options_);
    if (out_.empty()) throwUsageError("--out is required");
    return run(options_, out_);
  }

 private:
  Options options_;
  std::string out_;
  bool list_ = false;
};

class CheckCommand final : public Command {
 public:
  Help help() const override {
    return {"check",
            "Judge one file, and print each verdict with its details",
            {{"clverdict check kernel.cl", "One file, on every device"},
             {"clverdict check --filter 'math/exp.float*' --device pocl", "Some of the built-in corpus"}}};
  }

  void declare(Parser& parser) override {
    addFileArgument(parser, options_);
    parser.add({"--root", "DIR", "Name the cases as `run DIR` would"}, options_.idFolder);
    addJudgingOptions(parser, options_);
  }

  int execute(const Parser& /*parser*/) override {
    requireFileOrFilter(options_);
    return check(options_);
  }

 private:
  Options options_;
};

}  // namespace

std::unique_ptr<Command> runCommand() { return std::make_unique<RunCommand>(); }
std::unique_ptr<Command> checkCommand() { return std::make_unique<CheckCommand>(); }

}  // namespace clv::cli
