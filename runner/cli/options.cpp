#include "runner/cli/options.h"

#include "runner/base/process/host_limits.h"
#include "runner/base/text.h"
#include "runner/store/reader.h"

namespace clv::cli {

std::vector<std::string> Options::buildOptions() const {
  std::vector<std::string> words = text::splitOptions(text::join(rawBuildOptions, " "));
  // A bare -D or -I would take the next word.
  for (const std::string& macro : macros) {
    if (!macro.empty()) words.push_back("-D" + macro);
  }
  for (const std::string& folder : includeFolders) {
    if (!folder.empty()) words.push_back("-I" + folder);
  }
  return words;
}

void addLauncherOptions(Parser& parser, Launcher& launcher) {
  parser.addShellCommand(
      {"--launcher", "COMMAND",
       "Start the driver's worker through this shell command, such as 'ssh board'. A sweep cannot use one."},
      launcher.command);
  parser.add({"--worker", "PATH",
              "The path of clverdict-driver on the launcher's side. The default is its path here."},
             launcher.worker);
}

void addDeviceOptions(Parser& parser, DeviceChoice& choice) {
  parser.add({"--device", "TEXT",
              "Use the drivers whose name starts with TEXT, or else the devices with TEXT in their name, "
              "platform or type. The default is every device."},
             choice.text);
  parser.add({"--icd", "LIBRARY", "Load only this driver, which need not be installed."}, choice.library);
  parser.add({"--label", "TEXT", "Give the device this name in the results."}, choice.label);
  addLauncherOptions(parser, choice.launcher);
}

void addWorkerOptions(Parser& parser, session::Settings& settings) {
  // What the two workers of a job take for a large kernel.
  constexpr uint64_t kBytesPerJob = 1 << 30;
  // The default is set afterwards, so that the help is the same on every machine.
  settings.jobs = 0;
  parser.add({"-j,--jobs", "N",
              "Work on N programs at a time. The default is one for each core, within a container's quota."},
             settings.jobs, {1, 1024});
  settings.jobs = process::usableCores(kBytesPerJob);
  parser.addSeconds(
      {"--timeout", "S",
       "Allow S seconds of CPU time for a small kernel's build or launch. Larger ones get more."},
      settings.timeoutSeconds);
}

void addReadingOptions(Parser& parser, Options& options) {
  parser.add({"--column", "NAME", "Read a dataset's sources from this column. The default is kernel_code."},
             options.column);
  parser.add({"-D", "NAME[=VALUE]", "Define a macro."}, options.macros);
  parser.add({"-I", "DIR", "Look in this folder for #include files."}, options.includeFolders);
  parser.add({"--build-options", "TEXT", "Pass these options to clBuildProgram."}, options.rawBuildOptions);
  parser.add({"--directives", "FILE", "Read build options, variants and launches from this side file."},
             options.sideFile);
}

void addSourceOptions(Parser& parser, Options& options) {
  Selection& selection = options.settings.selection;
  parser.add({"--filter", "GLOB", "Take only the cases whose id matches. A * also matches a slash."},
             selection.filters);
  parser.add({"--quick", "", "Of the generated cases, take a small subset that touches every builtin."},
             selection.quick);
  parser.add({"--sample", "N", "Take only N rows or files, chosen by the seed."}, options.sampleSize, {1});
  parser.add({"--seed", "N", "Choose other inputs with this seed."}, options.settings.seed);
  addReadingOptions(parser, options);
}

void addRouteOption(Parser& parser, Options& options) {
  parser.add({"--via", "ROUTE", "Hand programs to the driver as source, spirv, binary or link."},
             options.via);
}

void completeRouteOption(Options& options) {
  const std::optional<Route> route = routeNamed(options.via);
  if (!route)
    throwUsageError("--via: " + text::printableLine(options.via) + " is not source, spirv, binary or link");
  options.settings.selection.route = *route;
}

void addStrictOption(Parser& parser, bool& strict) {
  parser.add({"--strict", "", "Also fail the run for a `warn` or a hazard."}, strict);
}

void addJudgingOptions(Parser& parser, Options& options) {
  addDeviceOptions(parser, options.choice);
  addSourceOptions(parser, options);
  addRouteOption(parser, options);
  addWorkerOptions(parser, options.settings);
  parser.add({"--baseline", "PATH",
              "Do not fail the run for the faults that this file lists. A folder holds DRIVER/baseline.csv."},
             options.baseline);
  parser.add({"--skips", "PATH", "Do not run the cases that match a regular expression in this file."},
             options.skips);
  parser.add(
      {"--flakes", "PATH", "Do not fail the run for the cases that match a regular expression in this file."},
      options.flakes);
  parser.add({"--allow-improvements", "", "Do not fail the run when a fault in the baseline now passes."},
             options.allowImprovements);
  addStrictOption(parser, options.strict);
  parser.add({"--max-failures", "N", "Stop once N cases have failed the run."}, options.maxFailures, {1});
  parser.add({"--replay", "DIR", "Repeat the launches of the earlier run in this folder."}, options.replay);
  parser.add({"--failed", "", "With --replay, repeat only the driver faults."}, options.failedOnly);
  parser.add({"--no-cache", "", "Search for launches anew, and neither read nor write the cache."},
             options.settings.noCache);
}

void completeReplayOptions(const Parser& parser, Options& options) {
  if (options.replay.empty()) {
    if (options.failedOnly || parser.given("--replay")) throwUsageError("give --replay the folder of a run");
    return;
  }
  if (!options.paths.empty()) throwUsageError("--replay takes its sources from the run, so give no PATH");
  for (const std::string name : {"--quick", "--column", "--sample", "--seed", "-D", "-I", "--build-options",
                                 "--directives", "--via"}) {
    if (parser.given(name))
      throwUsageError(name + " cannot be used with --replay, which repeats what was recorded");
  }
  keepNewFilesAsPrivateAs(options.replay);
  const store::Run recorded = store::readRun(options.replay);
  options.settings.seed = recorded.seed;
  if (!parser.given("--timeout")) options.settings.timeoutSeconds = recorded.options.timeoutSeconds;
}

void addFileArgument(Parser& parser, Options& options) {
  parser.add({"FILE", "", "A kernel file. Leave it out to choose from the built-in corpus with --filter."},
             options.paths);
}

void requireFileOrFilter(const Options& options) {
  if (options.paths.empty() && options.replay.empty() && options.settings.selection.filters.empty())
    throwUsageError("FILE is required");
}

}  // namespace clv::cli
