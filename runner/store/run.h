// What run.json says of a run. docs/results.md gives its fields.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/model/device.h"
#include "runner/model/record.h"
#include "runner/model/selection.h"

namespace clv::store {

constexpr int kFormatVersion = 1;
constexpr const char* kRouteOption = "via";  // among RunOptions::others

// As they were given on the command line.
struct RunOptions {
  std::vector<std::string> paths, filters;
  bool quick = false;
  DeviceChoice choice;
  std::vector<std::string> buildOptions;
  std::string baseline;
  std::vector<std::string> skips, flakes;
  bool allowImprovements = false;
  bool strict = false;
  std::string replay;
  bool failedOnly = false;
  unsigned jobs = 1;
  double timeoutSeconds = 15;
  bool noCache = false;
  std::map<std::string, std::string> others;  // further options that select cases, by name: "sample"
};

// run.json
struct Run {
  std::string clverdictVersion;  // the writer puts its own in place of an empty one
  std::string clangVersion;
  uint64_t seed = 0;
  RunOptions options;
  Shard shard;
  // When read, a profile has only what run.json lists; of `imageFormats`, only the size is right.
  std::vector<Device> devices;
  std::vector<std::string> mergedFrom;  // the folders, if `report` made this one
  std::vector<std::string> notes;       // what `report` found amiss among them
  std::string machine;  // the writer puts its host's name in place of an empty one, unless it merges
  bool finished = false;
  std::optional<int> exitCode;      // once finished
  std::optional<uint64_t> results;  // likewise: the lines of results.jsonl
};

}  // namespace clv::store
