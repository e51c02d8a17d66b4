// `repro`: from a fault in a run's folder to the files for a bug report.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "runner/base/clock.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/text.h"
#include "runner/cli/commands.h"
#include "runner/cli/run_setup.h"
#include "runner/device/devices.h"
#include "runner/model/wording.h"
#include "runner/report/escape.h"
#include "runner/report/next_commands.h"
#include "runner/report/tally.h"
#include "runner/store/reader.h"
#include "runner/tools/repro/repro.h"

namespace clv::cli {
namespace {

namespace fs = std::filesystem;

using repro::kKernelFile;
using repro::kPiglitFile;
using repro::kProgramFile;

constexpr size_t kSuggestions = 5;

[[noreturn]] void refuse(const std::string& message) { throw std::runtime_error(message); }

size_t linesIn(const std::string& text) {
  return std::count(text.begin(), text.end(), '\n') + (text.ends_with('\n') ? 0 : 1);
}

// As for `run`, a driver's name comes before any other.
std::vector<size_t> devicesMatching(const store::Run& run, const std::string& wanted) {
  std::vector<size_t> byDriver, byAnyName;
  for (size_t i = 0; i < run.devices.size(); ++i) {
    const Device& device = run.devices[i];
    if (device.name == wanted) return {i};
    if (device.driver.starts_with(text::lowerCase(wanted))) byDriver.push_back(i);
    if (!device::selectDevices({device.description}, {.text = wanted, .label = device.name}).empty())
      byAnyName.push_back(i);
  }
  return byDriver.empty() ? byAnyName : byDriver;
}

// The one record of the case that is a fault.
Record findFault(store::Reader& reader, const std::string& id, const std::string& deviceText) {
  const store::Run& run = reader.run();
  const std::vector<size_t> devices = devicesMatching(run, deviceText);
  std::string names, verdicts, faultyDevices;
  for (const Device& device : run.devices) names += "\n  " + device.name;
  if (devices.empty()) refuse("no device of the run matches --device '" + deviceText + "'. It has:" + names);

  std::vector<Record> faults;
  std::vector<std::string> similar;
  while (std::optional<Record> record = reader.next()) {
    process::throwIfInterrupted();
    const Result& result = record->result;
    if (std::count(devices.begin(), devices.end(), result.device) == 0) continue;
    const bool isFault = isDriverFault(result.outcome.verdict);
    if (result.id != id) {
      if (isFault && similar.size() < kSuggestions && result.id.find(id) != std::string::npos &&
          std::count(similar.begin(), similar.end(), result.id) == 0)
        similar.push_back(result.id);
      continue;
    }
    const std::string line =
        fmt::format("\n  {}: {}{}", run.devices[result.device].name, nameOf(result.outcome.verdict),
                    result.outcome.flaky ? " (flaky)" : "");
    (isFault ? faultyDevices : verdicts) += line;
    if (isFault) faults.push_back(std::move(*record));
  }
  if (faults.size() == 1) return std::move(faults.front());
  if (!faults.empty())
    refuse(id + " is a fault on several devices. Choose one with --device:" + faultyDevices);
  if (!verdicts.empty()) refuse(id + " is no driver fault, so there is nothing to reproduce:" + verdicts);
  refuse("the run has no case " + id +
         (similar.empty() ? "; failures.csv lists its faults"
                          : ". Faults with that text:\n  " + text::join(similar, "\n  ")));
}

// A run that was given a library did not test an installed driver, even one of the same name.
std::vector<Device> presentDevices(const std::string& recorded, const DeviceChoice& choice) {
  if (!choice.library.empty() || recorded.empty()) return device::findDevices(choice);
  try {
    return device::findDevices({.library = recorded, .launcher = choice.launcher});
  } catch (const std::runtime_error& error) {
    refuse("the run used --icd " + recorded + ". Say with --icd where that driver is now: " + error.what());
  }
}

// The recorded device as it is now, perhaps in a new version.
Device presentDevice(const store::Run& run, size_t recorded, const DeviceChoice& choice) {
  const Device& wanted = run.devices[recorded];
  tellOfMissingLauncher({wanted}, choice);
  const std::vector<Device> present = presentDevices(wanted.library, choice);
  if (!choice.library.empty() && present.size() == 1) return present.front();
  const auto likeness = [&](const Device& device) {
    const DeviceDescription &now = device.description, &then = wanted.description;
    if (now.platform != then.platform) return 0;
    return 1 + (now.name == then.name ? 4 : 0) + (device.driver == wanted.driver ? 2 : 0) +
           (device.name == wanted.name ? 1 : 0);
  };
  const auto best = std::max_element(present.begin(), present.end(),
                                     [&](auto& a, auto& b) { return likeness(a) < likeness(b); });
  if (likeness(*best) > 0) return *best;
  std::string names;
  for (const Device& device : present) names += "\n  " + device.name;
  refuse(wanted.name +
         " is not here. Make it visible, or give its library with --icd. The loader shows:" + names);
}

// Each of the two ICD loaders takes a library from another variable.
std::string commandsFor(const std::string& folder, const Device& device, Route route, bool withPiglit) {
  const std::string& library = device.library;
  const auto path = [&](const char* name) { return report::shellWord((fs::path(folder) / name).native()); };
  const std::string word = report::shellWord(library);
  const std::string loading =
      library.empty() ? "" : fmt::format("OCL_ICD_VENDORS={0} OCL_ICD_FILENAMES={0} ", word);
  return fmt::format("  clverdict check {}{}{}{}\n{}  cc {} -lOpenCL && {}./a.out\n", path(kKernelFile),
                     route == Route::Source ? "" : " --via " + std::string(nameOf(route)),
                     library.empty() ? "" : " --icd " + word, report::launcherWords(device.launcher),
                     device.launcher.isGiven() ? "And on the device's own machine:\n" : "",
                     path(kProgramFile), loading) +
         (withPiglit ? fmt::format("  {}cl-program-tester {}\n", loading, path(kPiglitFile)) : "");
}

class Progress {
 public:
  explicit Progress(const Record& record) : record_(record) {}

  void operator()(const repro::Evidence& evidence) {
    // At once, so that nobody waits minutes for what they did not want.
    if (const std::string other = next_ == 0 ? repro::otherSymptomIn(evidence.outcome, record_) : "";
        !other.empty()) {
      std::cerr << text::printableLines(fmt::format("clverdict: shrinking {}: {}\nclverdict: {}\n",
                                                    nameOf(evidence.outcome.verdict),
                                                    reasonOf(evidence.outcome), other));
    }
    const double seconds = secondsSince(start_);
    if (seconds < next_) return;
    next_ = seconds + (isatty(STDERR_FILENO) != 0 ? 2 : 15);
    const uint64_t items =
        evidence.planned() ? evidence.planned()->trial.launches.front().range.workItems() : 0;
    std::cerr << fmt::format("{:4.0f} s: {} lines, {} work-items\n", seconds, linesIn(evidence.source()),
                             items);
  }

 private:
  const Record& record_;
  Clock::time_point start_ = Clock::now();
  double next_ = 0;
};

class ReproCommand final : public Command {
 public:
  Help help() const override {
    return {"repro",
            "Shrink a fault to a small kernel, a C program and a piglit test.",
            {{"clverdict repro out math/tanh.float --out bug", "Shrink a fault of the run in out/."},
             {"clverdict repro out blur/k --out bug --device intel --seconds 60",
              "Choose one of the run's devices, and stop after a minute."}}};
  }

  void declare(Parser& parser) override {
    parser.add({"DIR", "", "The folder of a run.", true}, folder_);
    parser.add({"CASE", "", "The id of a case that has a fault in that run.", true}, id_);
    parser.add({"-o,--out", "DIR2", "Write the reproducer to this folder.", true}, out_);
    parser.addSeconds(
        {"--seconds", "N", "Stop after N seconds by the clock, and keep the smallest kernel so far."},
        seconds_);
    parser.add({"--device", "TEXT", "Choose among the run's devices, if the case has a fault on several."},
               deviceText_);
    parser.add({"--icd", "LIBRARY", "Load this driver in place of the run's."}, choice_.library);
    addLauncherOptions(parser, choice_.launcher);
    parser.add({"--overwrite", "", "Replace an earlier reproducer in DIR2."}, overwrite_);
  }

  int execute(const Parser& /*parser*/) override {
    const Clock::time_point start = Clock::now();
    requireRoom();
    store::Reader reader(folder_);
    Record record = findFault(reader, id_, deviceText_);
    if (record.program && record.program->recorded) keepNewFilesPrivate();
    report::Diagnoser(reader.run()).diagnose(record);
    const Device device = presentDevice(reader.run(), record.result.device, choice_);
    tellOfOtherVariables({reader.run().devices[record.result.device]}, {device});
    repro::Reproducer reproducer;
    try {
      reproducer = repro::shrinkRecord(record, device, reader.run().options.timeoutSeconds,
                                       seconds_ - secondsSince(start), Progress(record));
    } catch (const repro::NotReproduced& error) {
      refuse(id_ + " no longer reproduces on " + device.name + ": " + error.what());
    }
    const repro::PiglitTest piglit = repro::piglitTest(reproducer);
    requireRoom();
    repro::writeFiles(out_, reproducer, piglit);
    summarise(reproducer, piglit, device, linesIn(record.program->source), secondsSince(start));
    if (reproducer.end == repro::Reproducer::End::Interrupted) throw process::Interrupted();
    return report::kExitClean;
  }

 private:
  std::string pathOf(const char* name) const { return fs::path(out_) / name; }

  // Before the work, so that none of it is lost.
  void requireRoom() const {
    if (out_.empty()) refuse("--out needs the name of a folder");
    fs::path existing = fs::absolute(out_);
    while (!fs::exists(fs::symlink_status(existing))) existing = existing.parent_path();
    if (!fs::is_directory(existing) || access(existing.c_str(), W_OK | X_OK) != 0)
      refuse("cannot write to " + out_ + ": " + existing.string() + " is not a folder that you may write to");
    for (const char* name : {kKernelFile, kProgramFile, kPiglitFile}) {
      if (!overwrite_ && fs::exists(fs::symlink_status(pathOf(name))))
        refuse(pathOf(name) + " exists. Choose another folder, or pass --overwrite");
    }
  }

  void summarise(const repro::Reproducer& reproducer, const repro::PiglitTest& piglit, const Device& device,
                 size_t linesBefore, double seconds) const {
    const repro::Evidence& evidence = reproducer.evidence;
    std::string text = repro::headingOf(reproducer, "") + "\n";
    if (linesIn(evidence.source()) <= 40) text += evidence.source() + "\n";
    text += fmt::format("From {} to {} lines in {:.0f} s: {} candidates, {} of them built, {} kept.\n",
                        linesBefore, linesIn(evidence.source()), seconds, reproducer.effort.candidates,
                        reproducer.effort.builds, reproducer.effort.kept);
    if (const std::set<std::string>& names = reproducer.recordedArguments; !names.empty()) {
      text += "The files may hold some of the application's data, in " +
              text::join({names.begin(), names.end()}, ", ") + ". Look at it before you publish them.\n";
    }
    if (reproducer.end == repro::Reproducer::End::TimeIsUp)
      text += "The time was up: more --seconds may make it smaller.\n";
    if (reproducer.end == repro::Reproducer::End::Interrupted)
      text += "Interrupted: this is the best so far.\n";
    if (!reproducer.confirmed) text += "It has not been confirmed in a fresh worker: run repro.c.\n";
    if (!evidence.isPortable())
      text += "Like the original, it is not portable OpenCL C: " + evidence.prepared.reading.facts.reason +
              evidence.prepared.reading.facts.notPortable + "\n";
    text += "\n" + commandsFor(out_, device, evidence.prepared.route(), !piglit.text.empty());
    if (piglit.text.empty())
      text +=
          "\nThere is no piglit test: its format cannot express this case, since " + piglit.whyNot + ".\n";
    std::cout << text::printableLines(text);
  }

  std::string folder_, id_, out_, deviceText_;
  DeviceChoice choice_;
  double seconds_ = 300;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Command> reproCommand() { return std::make_unique<ReproCommand>(); }

}  // namespace clv::cli
