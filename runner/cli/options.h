// The options that several commands share.
#pragma once

#include <string>
#include <vector>

#include "runner/cli/command_line.h"
#include "runner/device/devices.h"
#include "runner/model/record.h"
#include "runner/session/policy.h"
#include "runner/source/inputs.h"

namespace clv::cli {

struct Options {
  std::vector<std::string> paths;  // none means the built-in corpus
  std::string idFolder;
  std::string baseline;
  std::vector<std::string> skips, flakes;
  bool allowImprovements = false;
  bool strict = false;
  uint64_t maxFailures = 0;  // 0 sets no limit
  std::string replay;
  bool failedOnly = false;
  Shard shard;
  std::string sideFile;
  std::string column = source::kDefaultColumn;
  uint64_t sampleSize = 0;  // 0 takes every source
  std::string via{nameOf(Route::Source)};
  DeviceChoice choice;
  session::Settings settings;
  std::vector<std::string> macros, includeFolders, rawBuildOptions;

  // Those three together, a word each.
  std::vector<std::string> buildOptions() const;
};

void addLauncherOptions(Parser& parser, Launcher& launcher);
// The same, and those that choose among the devices.
void addDeviceOptions(Parser& parser, DeviceChoice& choice);
// --jobs and --timeout.
void addWorkerOptions(Parser& parser, session::Settings& settings);
// Those that say how to read and build the sources.
void addReadingOptions(Parser& parser, Options& options);
// The same, and those that choose the cases and their inputs.
void addSourceOptions(Parser& parser, Options& options);
void addRouteOption(Parser& parser, Options& options);
void addStrictOption(Parser& parser, bool& strict);
// All of the above, the baseline, and --replay.
void addJudgingOptions(Parser& parser, Options& options);

// After parsing: gives the selection the route that --via names.
void completeRouteOption(Options& options);
// After parsing those: refuses what does not go with --replay, and takes its time limit.
void completeReplayOptions(const Parser& parser, Options& options);

// The FILE of `check` and `explain`, which a filter can stand for.
void addFileArgument(Parser& parser, Options& options);
void requireFileOrFilter(const Options& options);

// For whatever is made from a recording, which may show the application's data.
void keepNewFilesPrivate();
// For whatever repeats or copies a run, whose results are private if they came from a recording.
void keepNewFilesAsPrivateAs(const std::string& run);
source::InputRequest inputRequestOf(const Options& options);
// `run --list`, which needs no device.
int listCases(const Options& options);

}  // namespace clv::cli
