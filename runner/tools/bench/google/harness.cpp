// The only place that includes Google Benchmark.
#include "runner/tools/bench/harness.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <map>
#include <memory>
#include <span>
#include <sstream>
#include <string_view>
#include <utility>

namespace clv::bench {
namespace {

// By a row's name and label, which is empty for an error. The library carries no more than these to a
// reporter.
using FieldsOfRows = std::map<std::pair<std::string, std::string>, std::string>;

void fill(benchmark::State& state, const Figures& row, double iterations) {
  using benchmark::Counter;
  state.SetIterationTime(iterations * row.seconds);
  for (const auto& [name, value] : row.counters) state.counters[name] = value;
  const auto addRate = [&](const char* name, double amount, Counter::OneK thousand) {
    if (amount > 0) state.counters[name] = Counter(iterations * amount, Counter::kIsRate, thousand);
  };
  addRate("bytes_per_second", row.bytes, Counter::kIs1000);
  addRate("items_per_second", row.items, Counter::kIs1000);
  addRate("flops", row.flops, Counter::kIs1000);
}

void runEntry(benchmark::State& state, const Registration& entry, FieldsOfRows& fields) {
  const auto iterations = static_cast<benchmark::IterationCount>(entry.prepare(state.max_iterations));
  while (state.KeepRunningBatch(iterations)) {
    const Figures row = entry.measure(iterations);
    const std::string label = row.error.empty() ? row.label : "";
    state.SetLabel(label);
    fields[{entry.name, label}] = row.fields;
    if (!row.error.empty()) return state.SkipWithError(row.error.c_str());
    fill(state, row, static_cast<double>(iterations));
  }
}

void registerOnly(std::span<const Registration> entries, FieldsOfRows& fields) {
  benchmark::ClearRegisteredBenchmarks();
  for (const Registration& entry : entries) {
    const auto body = [&entry, &fields](benchmark::State& state) { runEntry(state, entry, fields); };
    benchmark::RegisterBenchmark(entry.name.c_str(), body)->UseManualTime();
  }
}

BENCHMARK_DISABLE_DEPRECATED_WARNING
// The library takes its columns from the first row, and aborts at a later one with other counters.
class WideCsvReporter final : public benchmark::CSVReporter {
 public:
  void ReportRuns(const std::vector<Run>& runs) override {
    if (!std::exchange(hasHeader_, true)) writeHeader(runs.at(0));
    CSVReporter::ReportRuns(runs);
  }

 private:
  void writeHeader(Run widest) {
    for (const char* name : kCounters) widest.counters[name] = 0;
    std::ostream& out = GetOutputStream();
    std::ostringstream lines;
    SetOutputStream(&lines);
    CSVReporter::ReportRuns({widest});
    SetOutputStream(&out);
    out << lines.str().substr(0, lines.str().find('\n') + 1);
  }

  bool hasHeader_ = false;
};
BENCHMARK_RESTORE_DEPRECATED_WARNING

class SilentReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

// Adds the member `clverdict` to each row. The library has only numbers as a row's own fields.
class TypedJsonReporter final : public benchmark::JSONReporter {
 public:
  explicit TypedJsonReporter(const FieldsOfRows& fields) : fields_(fields) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    std::ostream& out = GetOutputStream();
    for (Run run : runs) {
      // A row without a figure has a time of zero, which compare.py would take for a speed-up. It passes over
      // rows whose units differ.
      if (run.run_type != Run::RT_Aggregate && run.report_label.empty())
        run.time_unit = run.time_unit == benchmark::kSecond ? benchmark::kMillisecond : benchmark::kSecond;
      std::ostringstream written;
      SetOutputStream(&written);
      JSONReporter::ReportRuns({run});
      SetOutputStream(&out);
      std::string row = written.str();
      // An aggregate of repetitions that differ has no label, and is no error.
      const bool isMixed = run.run_type == Run::RT_Aggregate && run.report_label.empty();
      const auto own = fields_.find({run.run_name.function_name, run.report_label});
      if (own != fields_.end() && !isMixed)
        row.insert(row.find_last_not_of(" \n", row.rfind('}') - 1) + 1,
                   ",\n      \"clverdict\": " + own->second);
      out << row;
    }
  }

 private:
  const FieldsOfRows& fields_;
};

[[noreturn]] void refuseFlags() {
  std::cerr << "clverdict: a flag of Google Benchmark has a value that it does not take\n";
  std::exit(2);
}

// Before 1.8 the library takes only a bare number of seconds. Since then it wants `s` after them, or `x`
// after a count of iterations, and aborts on anything else.
void suitMinTime(std::string& word) {
  constexpr std::string_view kFlag = "--benchmark_min_time=";
  if (!word.starts_with(kFlag)) return;
  const char* value = word.c_str() + kFlag.size();
  char* end = nullptr;
  if (BENCHMARK_HAS_UNITS && std::strtol(value, &end, 10) > 0 && std::string_view(end) == "x") return;
  const double seconds = std::strtod(value, &end);
  if (end == value || !std::isfinite(seconds) || (*end != '\0' && std::string_view(end) != "s"))
    refuseFlags();
  word.resize(end - word.c_str());
  if (BENCHMARK_HAS_UNITS) word += 's';
}

class GoogleHarness final : public Harness {
 public:
  std::vector<std::string> takeFlags(std::vector<std::string> words) override {
    std::vector<char*> arguments{name_.data()};
    for (std::string& word : words) {
      suitMinTime(word);
      arguments.push_back(word.data());
    }
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data(), refuseFlags);
    return {arguments.begin() + 1, arguments.begin() + count};
  }

  void addContext(const std::string& key, const std::string& value) override {
    benchmark::AddCustomContext(key, value);
  }

  void run(const std::vector<Registration>& entries, const Formats& formats) override {
    registerOnly(entries, fields_);
    const auto display =
        formats.display.empty() ? std::make_unique<SilentReporter>() : reporterFor(formats.display);
    benchmark::RunSpecifiedBenchmarks(display.get(), reporterFor(formats.file).get());
  }

  std::string endOfJson() override {
    std::ostringstream end;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&end);
    reporter.Finalize();
    return end.str();
  }

  // A few at a time, as the library's time to select grows with the square of their number.
  size_t list(const std::vector<Registration>& entries) override {
    constexpr size_t kAtATime = 100;
    std::ostringstream complaints;
    benchmark::ConsoleReporter reporter;
    reporter.SetErrorStream(&complaints);
    size_t listed = 0;
    for (size_t first = 0; first < entries.size(); first += kAtATime) {
      registerOnly(std::span(entries).subspan(first, std::min(kAtATime, entries.size() - first)), fields_);
      listed += benchmark::RunSpecifiedBenchmarks(&reporter);
    }
    return listed;
  }

 private:
  // Null for the library's own.
  std::unique_ptr<benchmark::BenchmarkReporter> reporterFor(const std::string& format) const {
    if (format == "csv") return std::make_unique<WideCsvReporter>();
    if (format == "json") return std::make_unique<TypedJsonReporter>(fields_);
    return nullptr;
  }

  FieldsOfRows fields_;
  std::string name_ = "clverdict";  // the library keeps a pointer to it
};

}  // namespace
}  // namespace clv::bench

clv::bench::Harness* clverdictHarness() {
  static clv::bench::GoogleHarness harness;
  return &harness;
}
