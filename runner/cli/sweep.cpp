// `sweep`: checks math builtins on all their inputs, or on dense samples.
#include "runner/tools/sweep/sweep.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <deque>
#include <future>
#include <iostream>

#include "runner/base/process/host_limits.h"
#include "runner/base/text.h"
#include "runner/cli/commands.h"
#include "runner/cli/out_folder.h"
#include "runner/cli/run_setup.h"
#include "runner/device/devices.h"
#include "runner/planner/planner.h"
#include "runner/report/terminal.h"
#include "runner/session/job.h"
#include "runner/store/writer.h"
#include "runner/tools/sweep/figures.h"

namespace clv::cli {
namespace {

constexpr uint64_t kMostSamples = uint64_t{1} << 40;

ValueType typeNamed(const std::string& name, unsigned width) {
  if (width > 4 && width != 8 && width != 16) throwUsageError("--width must be 1, 2, 3, 4, 8 or 16");
  for (const Scalar scalar : {Scalar::F16, Scalar::F32, Scalar::F64}) {
    if (nameOf(scalar) == name) return {scalar, static_cast<uint8_t>(width)};
  }
  throwUsageError("--type: " + text::printableLine(name) + " is not half, float or double");
}

std::vector<std::string> builtinsMatching(const std::vector<std::string>& patterns, Scalar type) {
  const std::vector<std::string> known = sweep::Subject::namesFor(type);
  std::vector<std::string> chosen;
  for (const std::string& pattern : patterns) {
    bool found = false;
    for (const std::string& name : known) {
      if (fnmatch(pattern.c_str(), name.c_str(), 0) != 0) continue;
      found = true;
      if (std::count(chosen.begin(), chosen.end(), name) == 0) chosen.push_back(name);
    }
    if (found) continue;
    throw std::runtime_error(fmt::format("`{}` is no math builtin with a bound in {}. These can be swept: {}",
                                         pattern, nameOf(type), text::join(known, " ")));
  }
  return chosen;
}

// A line on standard error, if that is a terminal.
class ShareDone {
 public:
  explicit ShareDone(std::string id) : id_(std::move(id)) {}
  ~ShareDone() {
    if (percent_ >= 0) std::cerr << "\r\x1b[K";
  }

  void show(double share) {
    const int percent = static_cast<int>(100 * share);
    if (!isVisible_ || percent == percent_) return;
    percent_ = percent;
    std::cerr << fmt::format("\r{}: {}%\x1b[K", id_, percent);
  }

 private:
  std::string id_;
  bool isVisible_ = report::ProgressBar::isVisible();
  int percent_ = -1;
};

class SweepCommand final : public Command {
 public:
  Help help() const override {
    return {"sweep",
            "Check math builtins on every input, or on dense samples.",
            {{"clverdict sweep exp log sin --out out", "Check all 2^32 floats on every device."},
             {"clverdict sweep tan --width 4 --device pocl --out out",
              "Check the float4 overload on one driver."},
             {"clverdict sweep '*' --type half --out out", "Check every builtin in half precision."},
             {"clverdict sweep pow --type double --samples 100000000 --seed 7 --out out",
              "Take more samples than the default."}}};
  }

  void declare(Parser& parser) override {
    // The default is set afterwards, so that the help is the same on every machine.
    settings_.threads = 0;
    parser.add({"FUNCTION", "", "Math builtins, by name or by glob.", true}, patterns_);
    addOutOption(parser, out_);
    parser.add({"--overwrite", "", "Replace the results in the output folder. Other files there stay."},
               overwrite_);
    parser.add({"--type", "TYPE", "Check this type: half, float or double. The default is float."}, type_);
    parser.add({"--width", "N", "Call the overload with N lanes: 1, 2, 3, 4, 8 or 16."}, width_,
               {1, kMaxLanes});
    addDeviceOptions(parser, choice_);
    parser.add({"--samples", "N", "Check only N inputs of a function that has more."}, settings_.samples,
               {1, kMostSamples});
    parser.add({"--seed", "N", "Choose other samples with this seed."}, settings_.seed);
    parser.add({"-j,--jobs", "N", "Check results on N threads. The default is one for each core."},
               settings_.threads, {1, 1024});
    settings_.threads = process::usableCores();
    parser.addSeconds(
        {"--timeout", "S",
         "Allow S seconds of CPU time for the build, and for each launch of up to 2^22 inputs."},
        settings_.timeoutSeconds);
  }

  int execute(const Parser& parser) override {
    if (choice_.launcher.isGiven()) {
      throwUsageError(
          "a sweep cannot use --launcher: it reads up to 16 GiB of results for a function from memory that "
          "it shares with the worker. Sweep on the device's own machine, or sample the builtin with `run "
          "--filter`");
    }
    checkOutOption(parser, out_);
    settings_.type = typeNamed(type_, width_);
    const std::vector<std::string> builtins = builtinsMatching(patterns_, settings_.type.scalar);
    std::future<std::string> clangVersion =
        std::async(std::launch::async, [] { return planner::Planner().clangVersion(); });
    device::Listing listing = device::listDevices(choice_, device::Threads::All);
    store::Run run{.seed = settings_.seed, .options = recordedOptions(builtins), .devices = listing.devices};
    run.clangVersion = clangVersion.get();

    const OutFolder place(out_);
    const store::Folder folder(place.path(), store::Markdown::Write);
    if (!overwrite_) folder.requireNoResults();
    planner::Planner planner;
    session::Targets targets = session::targetsOf(run.devices);
    std::deque<session::Session> sessions;
    for (session::Target& target : targets) {
      auto driver = sessions.empty() ? std::move(listing.firstDriver)
                                     : device::driverOf(target.device(), device::Threads::All);
      sessions.emplace_back(target, planner, std::move(driver), settings_.timeoutSeconds).requireHealth();
    }
    store::Writer writer(folder, run);
    report::Tally tally(run);
    report::Diagnoser diagnoser(run);
    for (; !sessions.empty(); sessions.pop_front()) {
      for (const std::string& builtin : builtins) {
        Record record = sweepOne(builtin, run, sessions.front());
        diagnoser.diagnose(record);
        writer.add(record);
        tally.add(record);
      }
    }
    std::cout << tally.table() << '\n';
    writer.finish(tally.exitCode());
    place.conclude(folder, std::cout);
    return conclude(tally);
  }

 private:
  store::RunOptions recordedOptions(const std::vector<std::string>& builtins) const {
    store::RunOptions options{
        .choice = choice_, .jobs = settings_.threads, .timeoutSeconds = settings_.timeoutSeconds};
    options.others = {
        {"sweep", text::join(builtins, " ")}, {"type", type_}, {"width", std::to_string(width_)}};
    if (settings_.samples > 0) options.others["samples"] = std::to_string(settings_.samples);
    return options;
  }

  Record sweepOne(const std::string& builtin, const store::Run& run, session::Session& session) const {
    Record record;
    {
      ShareDone line(sweep::idOf(builtin, settings_.type));
      sweep::Settings settings = settings_;
      settings.onProgress = [&](double share) { line.show(share); };
      record = sweep::sweepBuiltin(builtin, session, settings);
    }
    const Outcome& outcome = record.result.outcome;
    const std::string where = run.devices.size() > 1 ? " on " + session.target().device().name : "";
    std::cout << report::lineOf(outcome, record.result.id + where) << '\n'
              << sweep::linesOf(outcome, record.seconds) << std::endl;
    return record;
  }

  std::vector<std::string> patterns_;
  std::string out_, type_ = "float";
  unsigned width_ = 1;
  bool overwrite_ = false;
  DeviceChoice choice_;
  sweep::Settings settings_;
};

}  // namespace

std::unique_ptr<Command> sweepCommand() { return std::make_unique<SweepCommand>(); }

}  // namespace clv::cli
