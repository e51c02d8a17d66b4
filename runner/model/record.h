// What a run keeps of one case on one device.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/model/case.h"
#include "runner/model/diagnosis.h"
#include "runner/model/outcome.h"

namespace clv {

// A verdict in the light of the baseline and the known flakes, as deqp-runner names it.
enum class Status : uint8_t {
  Pass,
  Skip,
  Flake,
  KnownFlake,
  Warn,
  ExpectedFail,
  Fail,
  Crash,
  Timeout,
  Missing,
  UnexpectedImprovement,
};

constexpr std::array<std::string_view, 11> kStatusNames{"Pass",
                                                        "Skip",
                                                        "Flake",
                                                        "KnownFlake",
                                                        "Warn",
                                                        "ExpectedFail",
                                                        "Fail",
                                                        "Crash",
                                                        "Timeout",
                                                        "Missing",
                                                        "UnexpectedImprovement(Pass)"};

constexpr std::string_view nameOf(Status status) { return kStatusNames[static_cast<size_t>(status)]; }
constexpr bool failsTheJob(Status status, bool isStrict) {
  return status >= Status::Fail || (isStrict && status == Status::Warn);
}
// With no baseline and no known flakes.
Status statusOf(const Outcome& outcome);

// One case on one device.
struct Record {
  Result result;  // its `device` is an index into Run::devices
  Status status = Status::Pass;
  double seconds = 0;
  uint64_t seed = 0;
  std::vector<LaunchSpec> specs;  // the launches that the user fixed
  // Null for a file or a row that held no source, and in a folder without cases.jsonl.
  std::shared_ptr<const Program> program;
  // Of a fault or a `warn`. It follows from the rest, so a folder's is not read back, but worked out anew.
  std::optional<Diagnosis> diagnosis;
};

}  // namespace clv
