// What we need of Google Benchmark, which google/harness.cpp provides as a module.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clv::bench {

// One line of its output.
struct Figures {
  std::string error;  // if there is one, nothing else counts
  std::string label;
  std::string fields;                      // what these two say, as a JSON object for programs
  double seconds = 0;                      // of one iteration
  double bytes = 0, items = 0, flops = 0;  // likewise
  std::map<std::string, double> counters;  // of kCounters
};

inline constexpr std::array kCounters{"allowed_ulps", "chain",   "flops", "growth",
                                      "max_ulps",     "samples", "spread"};

struct Registration {
  std::string name;
  // Off the clock. Returns how many iterations it would rather do, if that is more.
  std::function<uint64_t(uint64_t leastIterations)> prepare;
  std::function<Figures(uint64_t iterations)> measure;
};

// As its flags name them: "console", "csv" or "json".
struct Formats {
  std::string display, file;  // empty for no output
};

class Harness {
 public:
  virtual ~Harness() = default;
  // Returns the words that are none of its flags. A flag with a bad value ends the process with status 2.
  virtual std::vector<std::string> takeFlags(std::vector<std::string> words) = 0;
  virtual void addContext(const std::string& key, const std::string& value) = 0;
  // Both take the entries that its filter selects, and count them. list() is for --benchmark_list_tests.
  virtual void run(const std::vector<Registration>& entries, const Formats& formats) = 0;
  virtual size_t list(const std::vector<Registration>& entries) = 0;
  // What a JSON file lacks if run() has thrown.
  virtual std::string endOfJson() = 0;
};

// Throws std::runtime_error.
Harness& loadHarness();

}  // namespace clv::bench

extern "C" clv::bench::Harness* clverdictHarness();
