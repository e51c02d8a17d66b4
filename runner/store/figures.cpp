#include "runner/store/figures.h"

#include <algorithm>
#include <array>
#include <cstdio>

namespace clv::store {
namespace {

constexpr std::array<std::string_view, 6> kFigureKinds{"latency",  "throughput", "bandwidth",
                                                       "overhead", "pattern",    "kernel"};

std::string printed(const char* format, double number) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), format, number);
  return text.data();
}

// The number, a space, and the prefix that suits it. Each prefix is a thousand times the last.
template <size_t kCount>
std::string scaled(double number, const std::array<const char*, kCount>& prefixes) {
  size_t step = 0;
  for (; step + 1 < kCount && number >= 999.5; ++step) number /= 1000;
  const char* format = number >= 99.95    ? "%.0f "
                       : number >= 9.995  ? "%.1f "
                       : number >= 0.9995 ? "%.2f "
                                          : "%.3g ";
  return printed(format, number) + prefixes[step];
}

}  // namespace

bool hasBenchmarks(const Run& run) { return run.options.others.contains(kBenchOption); }

bool hasOnlyBenchmarks(const Run& run) {
  return hasBenchmarks(run) && run.options.others.at(kBenchOption) != kSomeBenchmarks;
}

bool isBenchmark(const Run& run, const Result& result) {
  if (result.outcome.timing || hasOnlyBenchmarks(run)) return true;
  // A user's own kernels may lie in a folder of the same name, but a benchmark that passes has a figure.
  return hasBenchmarks(run) && result.outcome.verdict != Verdict::Pass &&
         std::find(kFigureKinds.begin(), kFigureKinds.end(), kindOf(result.id)) != kFigureKinds.end();
}

double medianOf(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string_view kindOf(std::string_view id) { return id.substr(0, id.find('/')); }

bool isGivenAsTime(std::string_view id) { return kindOf(id) == "latency" || kindOf(id) == "overhead"; }

std::string figureText(std::string_view id, const Timing& timing, UnitName unitName) {
  if (isGivenAsTime(id)) return scaled(1e12 / timing.rate(), std::array{"p", "n", "µ", "m", ""}) + "s";
  const std::string rate = scaled(timing.rate(), std::array{"", "k", "M", "G", "T", "P"});
  if (timing.unit == "bytes") return rate + "B/s";
  if (unitName == UnitName::Leave) return rate + "/s";
  return rate + (rate.ends_with(' ') ? "" : " ") + timing.unit + "/s";
}

std::string spreadText(const Timing& timing) {
  return printed(timing.spread < 0.0095 ? "±%.1f%%" : "±%.0f%%", 100 * timing.spread);
}

}  // namespace clv::store
