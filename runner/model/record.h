// What a run keeps of one case on one device.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/model/outcome.h"

namespace clv {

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
Status statusOf(const Outcome& outcome);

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
  Result result;  // its `device` is an index into Run::devices
  Status status = Status::Pass;
  double seconds = 0;
  uint64_t seed = 0;
  std::vector<LaunchSpec> specs;  // the launches that the user fixed
  // Null for a file or a row that held no source, and in a folder without cases.jsonl.
  std::shared_ptr<const Program> program;
};

struct Shard {
  uint32_t index = 1, count = 1;  // K of N, from 1

  friend bool operator==(const Shard&, const Shard&) = default;
};

}  // namespace clv
