#include "runner/report/noise.h"

#include <algorithm>
#include <cmath>

namespace clv::report {
namespace {

// Always allowed. A machine's clock and load shift a whole run, which no figure within it can show.
constexpr double kDrift = 0.10;
// Times the two spreads, added as variances are.
constexpr double kSpreads = 3;
// Times the standard deviation of the ratios. Chance takes one in 3 million normal values so far.
constexpr double kDeviations = 5;
// The most that is allowed a benchmark whose own samples agree, so that a doubling always shows.
constexpr double kMostWhenQuiet = 0.75;
// With fewer pairs, the ratios say too little of their scatter.
constexpr size_t kLeastPairs = 20;
// With fewer samples, a spread says nothing, and the benchmark is allowed kMostWhenQuiet.
constexpr uint64_t kLeastSamples = 3;
// How many times wider than their core the ratios' flanks may be and still count as noise.
constexpr double kHeaviestTails = 3;

// A normal distribution's widths in standard deviations: from its 5th to its 25th percentile, and of its
// middle third.
constexpr double kNormalFlank = 0.970, kNormalThird = 0.861;

// From the low flank, which higher values leave alone even if they are half of all. What has risen beyond the
// drift is cut to it, so that a rise of all values, each by its own amount, adds nothing either.
double deviationByFlank(const std::vector<double>& sorted) {
  const auto at = [&](size_t index) { return std::min(sorted[index], std::log1p(kDrift)); };
  return (at(sorted.size() / 4) - at(sorted.size() / 20)) / kNormalFlank;
}

// From the densest third, which holds when both flanks have real changes.
double deviationByCore(const std::vector<double>& sorted) {
  const size_t third = (sorted.size() + 2) / 3;
  double width = sorted.back() - sorted.front();
  for (size_t i = third; i < sorted.size(); ++i) width = std::min(width, sorted[i] - sorted[i - third]);
  return width / kNormalThird;
}

}  // namespace

// Real changes can only widen an estimate, so the least of the three is the one that they touched least.
double scatterOf(std::vector<double> logRatios) {
  if (logRatios.size() < kLeastPairs) return 0;
  std::sort(logRatios.begin(), logRatios.end());
  std::vector<double> mirrored(logRatios.rbegin(), logRatios.rend());
  for (double& ratio : mirrored) ratio = -ratio;
  const double deviation = std::min(
      {deviationByFlank(logRatios), deviationByFlank(mirrored), kHeaviestTails * deviationByCore(logRatios)});
  return std::min(std::expm1(kDeviations * deviation), kMostWhenQuiet - kDrift);
}

double noiseOf(const judge::Timing& before, const judge::Timing& after, double scatter) {
  const double noise = kDrift + std::max(kSpreads * std::hypot(before.spread, after.spread), scatter);
  return std::min(before.samples, after.samples) < kLeastSamples ? std::max(noise, kMostWhenQuiet) : noise;
}

}  // namespace clv::report
