// clverdict's command line.
#include <sched.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <cmath>
#include <iostream>

#include "runner/cli/commands.h"
#include "runner/process/interrupt.h"
#include "runner/report/tally.h"
#include "runner/text/text.h"

namespace clv::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  clverdict run --quick --out out                   the built-in corpus, on every device
  clverdict run kernels/ --device pocl --out out    your own .cl files, on one driver
  clverdict run rows.jsonl --out out                a dataset with a kernel_code field
  clverdict explain kernel.cl                       how a kernel is launched, or why it cannot be

Exit codes: 0 no driver fault beyond the baseline, 1 a driver fault, 2 the job could not be done.)";

constexpr const char* kFileHelp = "Leave it out to choose from the built-in corpus with --filter";

// CLI11 would wrap a negative or huge number, and finds NaN within any range.
template <typename T>
CLI::Validator wellFormed(const std::string& expected) {
  const auto complaint = [=](const std::string& word) {
    T value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    const bool read =
        error == std::errc{} && end == word.data() + word.size() && !std::isnan(static_cast<double>(value));
    return read ? "" : word + " is not " + expected;
  };
  return {complaint, ""};
}

unsigned usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

class CommandLine {
 public:
  CommandLine() {
    options_.settings.jobs = usableCores();
    app_.set_version_flag("--version", "clverdict " CLVERDICT_VERSION);
    // A later option overrides an earlier one, such as that of a wrapper script.
    app_.option_defaults()->take_last();
    app_.require_subcommand(1)->footer(kExamples);

    devices_ = app_.add_subcommand("devices", "List the devices that can be tested");
    addDeviceOptions(*devices_);

    run_ = app_.add_subcommand("run", "Judge kernels on devices, and write the results");
    run_->add_option("PATH", options_.paths,
                     ".cl files, folders and .jsonl files; none for the built-in corpus");
    run_->add_option("-o,--out", options_.out, "The folder for the results")->type_name("DIR");
    run_->add_flag("--list", list_, "Print the ids of the selected cases, and run nothing");
    addJudgingOptions(*run_);

    check_ = app_.add_subcommand("check", "Judge one file, and print each verdict with its details");
    check_->add_option("FILE", options_.paths, kFileHelp);
    check_->add_option("--root", options_.idFolder, "Name the cases as `run DIR` would")->type_name("DIR");
    addJudgingOptions(*check_);

    explain_ = app_.add_subcommand("explain", "With no device: show the launches and the allowed outputs");
    explain_->add_option("FILE", options_.paths, kFileHelp);
    explain_->add_option("--values", options_.valuesShown, "How many allowed values to show for each buffer")
        ->check(wellFormed<size_t>("a count"))
        ->type_name("N")
        ->capture_default_str();
    addSourceOptions(*explain_);
  }

  int execute(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
      if (run_->parsed() && !list_ && options_.out.empty()) throw CLI::RequiredError("--out");
      if ((check_->parsed() || explain_->parsed()) && options_.paths.empty() &&
          options_.settings.selection.filters.empty())
        throw CLI::RequiredError("FILE");
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? report::kExitClean : report::kExitTrouble;
    }
    options_.settings.sharePlans = !noCache_;
    options_.buildOptions = text::splitOptions(text::join(rawBuildOptions_, " "));
    for (const std::string& macro : macros_) options_.buildOptions.push_back("-D" + macro);
    for (const std::string& folder : includeFolders_) options_.buildOptions.push_back("-I" + folder);

    if (devices_->parsed()) return listDevices(options_);
    if (check_->parsed()) return check(options_);
    if (explain_->parsed()) return explain(options_);
    return list_ ? listCases(options_) : run(options_);
  }

 private:
  // Takes one value each time that it is given, so that a PATH may follow.
  static void addRepeatable(CLI::App& command, const char* name, const char* type,
                            std::vector<std::string>& values, const char* help) {
    command.add_option(name, values, help)->type_name(type)->allow_extra_args(false)->take_all();
  }

  void addDeviceOptions(CLI::App& command) {
    device::DeviceChoice& choice = options_.choice;
    command.add_option("--device", choice.text, "Only devices whose driver or name has this text");
    command.add_option("--icd", choice.library, "Load only this driver, installed or not")
        ->type_name("LIBRARY");
    command.add_option("--label", choice.label, "The device's name in the results");
  }

  void addSourceOptions(CLI::App& command) {
    dataset::Selection& selection = options_.settings.selection;
    addRepeatable(command, "--filter", "GLOB", selection.filters, "Only cases whose id matches");
    command.add_flag("--quick", selection.quick,
                     "Of the generated corpus, a subset that touches every builtin");
    command.add_option("--seed", options_.settings.seed, "Chooses the inputs")
        ->check(wellFormed<uint64_t>("a whole number from 0 to 2^64 - 1"))
        ->type_name("N")
        ->capture_default_str();
    addRepeatable(command, "-D", "NAME[=VALUE]", macros_, "Define a macro");
    addRepeatable(command, "-I", "DIR", includeFolders_, "Look here for #include files");
    addRepeatable(command, "--build-options", "TEXT", rawBuildOptions_, "Options for clBuildProgram");
    command.add_option("--directives", options_.sideFile, "Options, variants and launches, by file glob")
        ->type_name("FILE");
  }

  void addJudgingOptions(CLI::App& command) {
    pipeline::Settings& settings = options_.settings;
    addDeviceOptions(command);
    addSourceOptions(command);
    command
        .add_option("-j,--jobs", settings.jobs, "Programs to work on at a time; one for each core by default")
        ->check(CLI::Range(1, 1024).description(""))
        ->type_name("N");
    command
        .add_option("--timeout", settings.timeoutSeconds, "CPU seconds for a small kernel's build or launch")
        ->check(wellFormed<double>("a number"))
        ->check(CLI::Range(0.01, 1e6).description(""))
        ->type_name("S")
        ->capture_default_str();
    command
        .add_option("--baseline", options_.baseline,
                    "Known faults: a file, or a folder of DRIVER/baseline.csv")
        ->type_name("PATH");
    command.add_flag("--no-cache", noCache_, "Find each plan anew, even for devices that are alike");
  }

  CLI::App app_{"Judges OpenCL drivers against what the specification allows.", "clverdict"};
  CLI::App *devices_, *run_, *check_, *explain_;
  Options options_;
  std::vector<std::string> macros_, includeFolders_, rawBuildOptions_;
  bool list_ = false, noCache_ = false;
};

}  // namespace
}  // namespace clv::cli

int main(int argc, char** argv) {
  using namespace clv;
  process::catchInterrupts();
  try {
    return cli::CommandLine().execute(argc, argv);
  } catch (const std::exception& error) {
    std::cout.flush();
    std::cerr << "clverdict: " << text::printableLines(error.what()) << '\n';
  }
  process::raiseCaughtSignal();
  return report::kExitTrouble;
}
