// The benchmarks, by the start of their names.
#pragma once

#include <string>
#include <vector>

#include "runner/source/input_request.h"
#include "runner/tools/bench/benchmark.h"

namespace clv::bench {

class BenchDevice;

// latency/ and throughput/
std::vector<Benchmark> chainBenchmarks();
std::vector<Benchmark> bandwidthBenchmarks();
std::vector<Benchmark> overheadBenchmarks();
std::vector<Benchmark> patternBenchmarks(const std::string& corpus);
// All of the above.
std::vector<Benchmark> builtInBenchmarks(const std::string& corpus);
// kernel/, as this device sees the sources.
std::vector<Benchmark> kernelBenchmarks(source::InputRequest request, BenchDevice& device);

}  // namespace clv::bench
