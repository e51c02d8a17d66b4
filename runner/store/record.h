// What a run's folder holds, as plain data. docs/results.md gives the files.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/device/devices.h"
#include "runner/judge/verdict.h"

namespace clv::store {

constexpr int kFormatVersion = 1;

// A verdict in the light of the baseline and the known flakes, as deqp-runner names it.
enum class Status : uint8_t {
  Pass,
  Skip,
  Flake,
  KnownFlake,
  ExpectedFail,
  Fail,
  Crash,
  Timeout,
  Missing,
  UnexpectedImprovement,
};

constexpr std::array<std::string_view, 10> kStatusNames{
    "Pass", "Skip",  "Flake",   "KnownFlake", "ExpectedFail",
    "Fail", "Crash", "Timeout", "Missing",    "UnexpectedImprovement(Pass)"};

constexpr std::string_view nameOf(Status status) { return kStatusNames[static_cast<size_t>(status)]; }
constexpr bool failsTheJob(Status status) { return status >= Status::Fail; }
// With no baseline and no known flakes.
Status statusOf(const judge::Outcome& outcome);

// All that is needed to build a case again. pipeline/replay.h turns it back into a unit of work.
struct Program {
  std::string path;                   // as diagnostics name it
  std::string source;                 // the very bytes; of a generated case, its kernel alone
  std::string sourceHash;             // hashOf(source); the reader fills it in, and the writer needs none
  std::vector<std::string> options;   // the user's and the directives', a word each
  std::vector<std::string> features;  // that a device must have
  bool generated = false;
  // For a source with an #include: where relative paths start, and the files' bytes by absolute path.
  std::string directory;
  std::map<std::string, std::string> includes;
};

// One case on one device.
struct Record {
  judge::Result result;  // its `device` is an index into Run::devices
  Status status = Status::Pass;
  double seconds = 0;
  uint64_t seed = 0;
  std::vector<std::string> pins;  // the launches that the user fixed, as directive lines
  // Null for a file or a row that held no source, and in a folder without cases.jsonl.
  std::shared_ptr<const Program> program;
};

struct Shard {
  uint32_t index = 1, count = 1;  // K of N, from 1

  friend bool operator==(const Shard&, const Shard&) = default;
};

// As they were given on the command line.
struct RunOptions {
  std::vector<std::string> paths, filters;
  bool quick = false;
  device::DeviceChoice choice;
  std::vector<std::string> buildOptions;
  std::string baseline;
  std::vector<std::string> skips, flakes;
  bool allowImprovements = false;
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
  std::vector<device::Device> devices;
  std::vector<std::string> mergedFrom;  // the folders, if `report` made this one
  std::vector<std::string> notes;       // what `report` found amiss among them
  std::string machine;  // the writer puts its host's name in place of an empty one, unless it merges
  bool finished = false;
  std::optional<int> exitCode;  // once finished
};

}  // namespace clv::store
