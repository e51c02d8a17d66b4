// The only place that includes Google Benchmark.
#include "runner/bench/harness.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <span>
#include <sstream>

namespace clv::bench {
namespace {

void fill(benchmark::State& state, const Row& row, double iterations) {
  using benchmark::Counter;
  state.SetIterationTime(iterations * row.seconds);
  state.SetLabel(row.label);
  for (const auto& [name, value] : row.counters) state.counters[name] = value;
  const auto addRate = [&](const char* name, double amount, Counter::OneK thousand) {
    if (amount > 0) state.counters[name] = Counter(iterations * amount, Counter::kIsRate, thousand);
  };
  addRate("bytes_per_second", row.bytes, Counter::kIs1000);
  addRate("items_per_second", row.items, Counter::kIs1000);
  addRate("flops", row.flops, Counter::kIs1000);
}

void runEntry(benchmark::State& state, const Entry& entry) {
  const auto iterations = static_cast<benchmark::IterationCount>(entry.prepare(state.max_iterations));
  while (state.KeepRunningBatch(iterations)) {
    const Row row = entry.measure(iterations);
    if (!row.error.empty()) return state.SkipWithError(row.error.c_str());
    fill(state, row, static_cast<double>(iterations));
  }
}

void registerOnly(std::span<const Entry> entries) {
  benchmark::ClearRegisteredBenchmarks();
  for (const Entry& entry : entries) {
    const auto body = [&entry](benchmark::State& state) { runEntry(state, entry); };
    benchmark::RegisterBenchmark(entry.name.c_str(), body)->UseManualTime();
  }
}

[[noreturn]] void refuseFlags() {
  std::cerr << "clverdict: a flag of Google Benchmark has a value that it does not take\n";
  std::exit(2);
}

class GoogleHarness final : public Harness {
 public:
  std::vector<std::string> takeFlags(std::vector<std::string> words) override {
    // The library keeps the first pointer.
    words_ = std::move(words);
    words_.insert(words_.begin(), "clverdict");
    std::vector<char*> arguments;
    arguments.reserve(words_.size());
    for (std::string& word : words_) arguments.push_back(word.data());
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data(), refuseFlags);
    return {arguments.begin() + 1, arguments.begin() + count};
  }

  void addContext(const std::string& key, const std::string& value) override {
    benchmark::AddCustomContext(key, value);
  }

  size_t run(const std::vector<Entry>& entries) override {
    registerOnly(entries);
    return benchmark::RunSpecifiedBenchmarks();
  }

  // A few at a time, as the library's time to select grows with the square of their number.
  size_t list(const std::vector<Entry>& entries) override {
    constexpr size_t kAtATime = 100;
    std::ostringstream complaints;
    benchmark::ConsoleReporter reporter;
    reporter.SetErrorStream(&complaints);
    size_t listed = 0;
    for (size_t first = 0; first < entries.size(); first += kAtATime) {
      registerOnly(std::span(entries).subspan(first, std::min(kAtATime, entries.size() - first)));
      listed += benchmark::RunSpecifiedBenchmarks(&reporter);
    }
    return listed;
  }

 private:
  std::vector<std::string> words_;
};

}  // namespace
}  // namespace clv::bench

clv::bench::Harness* clverdictHarness() {
  static clv::bench::GoogleHarness harness;
  return &harness;
}
