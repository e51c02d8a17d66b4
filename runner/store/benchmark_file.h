// The JSON that Google Benchmark writes for `clverdict bench`: our part of a row, and the whole as a run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/store/run.h"

namespace clv::store {

struct BenchmarkFile {
  Run run;
  std::vector<Record> records;  // one for each benchmark and device, with its repetitions folded
};

// The member `clverdict` of a row, as JSON. `timing` is that of its repetition, if it has a figure.
std::string benchmarkFieldsOf(const Outcome& outcome, const std::optional<Timing>& timing);

// Whether the path exists and is no folder, whatever it holds.
bool isBenchmarkFile(const std::string& path);

// Whether it has no more than such a file gives: no platform, version or profile.
bool isSketch(const DeviceDescription& description);

// Throws std::runtime_error, naming the file, if it is another program's, cut short or damaged.
BenchmarkFile readBenchmarkFile(const std::string& path);

}  // namespace clv::store
