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

void addDeviceOptions(Parser& parser, DeviceChoice& choice) {
  parser.add({"--device", "TEXT", "Only devices whose driver or name has this text"}, choice.text);
  parser.add({"--icd", "LIBRARY", "Load only this driver, installed or not"}, choice.library);
  parser.add({"--label", "TEXT", "The device's name in the results"}, choice.label);
}

void addWorkerOptions(Parser& parser, session::Settings& settings) {
  // What the two workers of a job take for a large kernel.
  constexpr uint64_t kBytesPerJob = 1 << 30;
  settings.jobs = process::usableCores(kBytesPerJob);
  parser.add({"-j,--jobs", "N", "Programs to work on at a time; one for each core by default"}, settings.jobs,
             {1, 1024});
  parser.addSeconds({"--timeout", "S", "CPU seconds for a small kernel's build or launch"},
                    settings.timeoutSeconds);
}

void addReadingOptions(Parser& parser, Options& options) {
  parser.add({"--column", "NAME", "The column of a dataset that holds the sources"}, options.column);
  parser.add({"-D", "NAME[=VALUE]", "Define a macro"}, options.macros);
  parser.add({"-I", "DIR", "Look here for #include files"}, options.includeFolders);
  parser.add({"--build-options", "TEXT", "Options for clBuildProgram"}, options.rawBuildOptions);
  parser.add({"--directives", "FILE", "Options, variants and launches, by file glob"}, options.sideFile);
}

void addSourceOptions(Parser& parser, Options& options) {
  Selection& selection = options.settings.selection;
  parser.add({"--filter", "GLOB", "Only cases whose id matches"}, selection.filters);
  parser.add({"--quick", "", "Of the generated corpus, a subset that touches every builtin"},
             selection.quick);
  parser.add({"--sample", "N", "A preview: only N of the rows and files, chosen by the seed"},
             options.sampleSize, {1});
  parser.add({"--seed", "N", "Chooses the inputs"}, options.settings.seed);
  addReadingOptions(parser, options);
}

void addStrictOption(Parser& parser, bool& strict) {
  parser.add({"--strict", "", "Fail the run for a `warn` too"}, strict);
}

void addJudgingOptions(Parser& parser, Options& options) {
  addDeviceOptions(parser, options.choice);
  addSourceOptions(parser, options);
  addWorkerOptions(parser, options.settings);
  parser.add({"--baseline", "PATH", "Known faults: a file, or a folder of DRIVER/baseline.csv"},
             options.baseline);
  parser.add({"--skips", "PATH", "Cases not to run: a regular expression a line"}, options.skips);
  parser.add({"--flakes", "PATH", "Cases that cannot fail the run: a regular expression a line"},
             options.flakes);
  parser.add({"--allow-improvements", "", "Do not fail the run when a fault in the baseline now passes"},
             options.allowImprovements);
  addStrictOption(parser, options.strict);
  parser.add({"--max-failures", "N", "Stop once this many cases have failed the run"}, options.maxFailures,
             {1});
  parser.add({"--replay", "DIR", "Repeat the launches that an earlier run recorded"}, options.replay);
  parser.add({"--failed", "", "With --replay: only the driver faults"}, options.failedOnly);
  parser.add({"--no-cache", "", "Find each plan anew, and keep none for a later run"},
             options.settings.noCache);
}

void completeReplayOptions(const Parser& parser, Options& options) {
  if (options.replay.empty()) {
    if (options.failedOnly || parser.given("--replay")) throwUsageError("give --replay the folder of a run");
    return;
  }
  if (!options.paths.empty()) throwUsageError("--replay takes its sources from the run, so give no PATH");
  for (const std::string name :
       {"--quick", "--column", "--sample", "--seed", "-D", "-I", "--build-options", "--directives"}) {
    if (parser.given(name))
      throwUsageError(name + " cannot be used with --replay, which repeats what was recorded");
  }
  const store::Run recorded = store::readRun(options.replay);
  options.settings.seed = recorded.seed;
  if (!parser.given("--timeout")) options.settings.timeoutSeconds = recorded.options.timeoutSeconds;
}

void addFileArgument(Parser& parser, Options& options) {
  parser.add({"FILE", "", "Leave it out to choose from the built-in corpus with --filter"}, options.paths);
}

void requireFileOrFilter(const Options& options) {
  if (options.paths.empty() && options.replay.empty() && options.settings.selection.filters.empty())
    throwUsageError("FILE is required");
}

}  // namespace clv::cli
