// `hunt`: looks for new faults, in generated kernels or in variations of the user's.
#include "runner/tools/hunt/hunt.h"

#include <fmt/core.h>

#include <iostream>

#include "runner/base/process/interrupt.h"
#include "runner/base/text.h"
#include "runner/cli/commands.h"
#include "runner/cli/out_folder.h"
#include "runner/cli/run_setup.h"
#include "runner/report/run_end.h"
#include "runner/report/terminal.h"
#include "runner/store/reader.h"
#include "runner/store/writer.h"

namespace clv::cli {
namespace {

constexpr uint64_t kFaultsShown = 50, kMostKernels = uint64_t{1} << 48;
constexpr double kProgressSeconds = 30;

class HuntCommand final : public Command {
 public:
  Help help() const override {
    return {"hunt",
            "Look for new faults in generated kernels, or in variations of yours.",
            {{"clverdict hunt --seconds 300 --seed 7 --out hunt", "Try generated kernels for five minutes."},
             {"clverdict hunt kernels/ --seconds 600 --device intel --out hunt2",
              "Try your kernels with other inputs, ranges and build options."},
             {"clverdict hunt --seed 7 --first 123 --kernels 1 --out one",
              "Repeat the case hunt/123/k of the first hunt."}}};
  }

  void declare(Parser& parser) override {
    parser.add({"PATH", "", "Kernel files, folders or datasets to vary. Give none to try generated kernels."},
               options_.paths);
    addOutOption(parser, out_);
    parser.add({"--overwrite", "", "Replace the results in the output folder. Other files there stay."},
               overwrite_);
    addStrictOption(parser, options_.strict);
    parser.addSeconds({"--seconds", "N", "Stop after N seconds by the clock, shrinking included."},
                      request_.seconds);
    parser.add({"--kernels", "N", "Stop sooner, once N kernels are judged and their faults shrunk."}, count_,
               {1, kMostKernels});
    parser.add({"--first", "N", "Start at kernel number N."}, request_.first, {0, kMostKernels});
    parser.add({"--seed", "N", "Choose other kernels and inputs with this seed."}, options_.settings.seed);
    parser.add({"--no-shrink", "", "Spend all the time on looking, and shrink no fault."}, noShrink_);
    addDeviceOptions(parser, options_.choice);
    addRouteOption(parser, options_);
    addWorkerOptions(parser, options_.settings);
    addReadingOptions(parser, options_);
  }

  int execute(const Parser& parser) override {
    request_.start = Clock::now();
    checkOutOption(parser, out_);
    for (const std::string name : {"--column", "-D", "-I", "--directives"}) {
      if (options_.paths.empty() && parser.given(name)) throwUsageError(name + " needs a PATH");
    }
    completeRouteOption(options_);
    request_.settings = options_.settings;
    request_.shrinks = !noShrink_;
    if (count_ > 0) request_.count = count_;
    const uint64_t seed = options_.settings.seed;
    std::optional<source::Inputs> inputs;
    if (!options_.paths.empty()) {
      source::InputRequest originals = inputRequestOf(options_);
      originals.selection.route = Route::Source;  // it is their variations that take the route
      inputs.emplace(std::move(originals));
    }
    const auto candidates =
        inputs ? hunt::variationsOf(*inputs, seed) : hunt::generatedKernels(seed, options_.buildOptions());
    store::Run run{
        .seed = seed, .options = runOptionsOf(options_), .devices = device::findDevices(options_.choice)};
    requireToolsOf(options_.settings.selection.route, run.devices);
    run.options.others["hunt"] = inputs ? "variations" : "grammar";

    const OutFolder place(out_);
    const store::Folder folder(place.path());
    if (!overwrite_) folder.requireNoResults();
    const Clock::time_point probing = Clock::now();
    run.devices = session::JobPool(run.devices, options_.settings).devices();
    request_.probeSeconds = secondsSince(probing) / static_cast<double>(run.devices.size());
    run.clangVersion = planner::Planner().clangVersion();
    folder.requireRoomFor(run);
    const hunt::FaultFiles files(place.path(), run, overwrite_);
    store::Writer writer(folder, run);

    report::Tally tally(run);
    report::Diagnoser diagnoser(run);
    hunt::Summary summary;
    const auto keep = [&](const std::vector<Record>& records) {
      for (Record record : records) {
        diagnoser.diagnose(record);
        writer.add(record);
        tally.add(record);
      }
      showProgress(records.size());
    };
    hunt::hunt(request_, run.devices, *candidates, files,
               {keep, [&](const hunt::Fault& fault) { announce(fault, run); },
                [&](const hunt::Fault& fault) { announceShrunk(fault, files); }},
               summary);

    process::forgetInterrupt();
    writer.finish(tally.exitCode());
    report::writeReports(folder);
    place.markAsLatest();
    summarise(tally, summary, run, files);
    std::cout << report::placeOfResults(folder)
              << fmt::format("To go on, use --seed {} --first {}.\n", run.seed, summary.next);
    if (summary.interrupted) throw process::Interrupted();
    if (tally.empty())
      throw std::runtime_error("the time was up before any kernel was judged; raise --seconds");
    return conclude(tally);
  }

 private:
  void say(const std::string& line) const {
    std::cout << fmt::format("{:4.0f} s  {}", secondsSince(request_.start), line) << std::endl;
  }

  void showProgress(size_t newCases) {
    cases_ += newCases;
    const double seconds = secondsSince(request_.start);
    if (seconds < nextProgress_) return;
    nextProgress_ = seconds + kProgressSeconds;
    std::cerr << fmt::format("{:4.0f} s  cases: {}, faults: {}\n", seconds, cases_, faults_);
  }

  void announce(const hunt::Fault& fault, const store::Run& run) {
    const Result& result = fault.record.result;
    const std::string where = run.devices.size() > 1 ? " on " + run.devices[result.device].name : "";
    if (++faults_ <= kFaultsShown) say(report::lineOf(result.outcome, result.id + where));
    if (faults_ == kFaultsShown + 1) say("further faults are only counted");
  }

  void announceShrunk(const hunt::Fault& fault, const hunt::FaultFiles& files) const {
    const bool whole = fault.state == hunt::Fault::State::Shrunk;
    say(text::printableLine(fmt::format("{}: {} to {} lines, in {}", fault.record.result.id,
                                        whole ? "shrunk" : "partly shrunk", fault.lines,
                                        files.pathOf(fault))));
  }

  void summarise(const report::Tally& tally, const hunt::Summary& summary, const store::Run& run,
                 const hunt::FaultFiles& files) const {
    std::string text = (faults_ > 0 ? "\n" : "") + tally.table() + "\n";
    size_t device = SIZE_MAX;
    for (const hunt::Cause& cause : summary.faults.causes()) {
      if (std::exchange(device, cause.device) != cause.device)
        text += "Likely causes on " + text::printableLine(run.devices[device].name) + ":\n";
      text +=
          fmt::format("{:6}  {}\n        {}\n", cause.faults.size(), text::printableLine(cause.description),
                      text::printableLine(files.pathOf(*cause.faults.front())));
    }
    if (faults_ > 0) text += "\n";
    if (summary.skippedForTime.unawaited > 0) {
      text +=
          fmt::format("Cases that may be hangs, and are a `skip` until `run --replay` waits for them: {}\n",
                      summary.skippedForTime.unawaited);
    }
    if (summary.skippedForTime.unconfirmed > 0) {
      text += fmt::format(
          "Cases that went wrong once, and are a `skip` until `run --replay` tries them again: {}\n",
          summary.skippedForTime.unconfirmed);
    }
    std::cout << text;
  }

  Options options_;
  hunt::Request request_;
  std::string out_;
  uint64_t count_ = 0, cases_ = 0, faults_ = 0;
  double nextProgress_ = kProgressSeconds;
  bool overwrite_ = false, noShrink_ = false;
};

}  // namespace

std::unique_ptr<Command> huntCommand() { return std::make_unique<HuntCommand>(); }

}  // namespace clv::cli
