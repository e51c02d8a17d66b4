#include "runner/tools/bench/catalog.h"

namespace clv::bench {

std::vector<Benchmark> builtInBenchmarks(const std::string& corpus) {
  std::vector<Benchmark> all = chainBenchmarks();
  for (const std::vector<Benchmark>& more :
       {bandwidthBenchmarks(), overheadBenchmarks(), patternBenchmarks(corpus)})
    all.insert(all.end(), more.begin(), more.end());
  return all;
}

}  // namespace clv::bench
