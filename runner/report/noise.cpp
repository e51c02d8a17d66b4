#include "runner/report/noise.h"

#include <algorithm>
#include <cmath>

namespace clv::report {
namespace {

// Always allowed. A machine's clock and load shift a whole run, which no figure within it can show.
constexpr double kDrift = 1.1;
// Times the two spreads, added as variances are.
constexpr double kSpreads = 3;
// Times the standard deviation of the ratios. Chance takes one in 3 million normal values so far.
constexpr double kDeviations = 5;
// The most by which the others' noise multiplies a benchmark's own, so that a quiet one's doubling shows.
constexpr double kMostShared = 1.6;
// With fewer pairs, the runs as a whole say too little.
constexpr size_t kLeastPairs = 20;
// With fewer samples, a spread says nothing, and the benchmark is allowed kMostShared.
constexpr uint64_t kLeastSamples = 3;
// How many times wider than their core the ratios' flanks may be and still count as noise.
constexpr double kHeaviestTails = 3;

// A normal distribution's widths in standard deviations: from its 5th to its 25th percentile, and of its
// middle third.
constexpr double kNormalFlank = 0.970, kNormalThird = 0.861;

// From the low flank, which higher values leave alone even if they are half of all. What has risen beyond the
// drift is cut to it, so that a rise of all values, each by its own amount, adds nothing either.
double deviationByFlank(const std::vector<double>& sorted) {
  const auto at = [&](size_t index) { return std::min(sorted[index], std::log(kDrift)); };
  return (at(sorted.size() / 4) - at(sorted.size() / 20)) / kNormalFlank;
}

// From the densest third, which holds when both flanks have real changes.
double deviationByCore(const std::vector<double>& sorted) {
  const size_t third = (sorted.size() + 2) / 3;
  double width = sorted.back() - sorted.front();
  for (size_t i = third; i < sorted.size(); ++i) width = std::min(width, sorted[i] - sorted[i - third]);
  return width / kNormalThird;
}

// Real changes can only widen an estimate, so the least of the three is the one that they touched least.
double deviationOf(std::vector<double> logRatios) {
  std::sort(logRatios.begin(), logRatios.end());
  std::vector<double> mirrored(logRatios.rbegin(), logRatios.rend());
  for (double& ratio : mirrored) ratio = -ratio;
  return std::min(
      {deviationByFlank(logRatios), deviationByFlank(mirrored), kHeaviestTails * deviationByCore(logRatios)});
}

double ownFactorOf(const FigurePair& pair) {
  return std::exp(kSpreads * std::hypot(pair.before.spread, pair.after.spread));
}

}  // namespace

// On a busy machine, a benchmark may be slowed evenly throughout. Only the others' spreads then show the
// load.
Noise::Noise(const std::vector<FigurePair>& pairs) {
  if (pairs.size() < kLeastPairs) return;
  std::vector<double> logRatios, ownFactors;
  for (const FigurePair& pair : pairs) {
    logRatios.push_back(std::log(pair.slowdown()));
    ownFactors.push_back(ownFactorOf(pair));
  }
  // Disturbances come and go, and only the few benchmarks that were caught in between show their size.
  std::sort(ownFactors.begin(), ownFactors.end());
  shared_ = std::max(std::exp(kDeviations * deviationOf(logRatios)), ownFactors[ownFactors.size() * 9 / 10]);
}

double Noise::factorFor(const FigurePair& pair) const {
  const double own = ownFactorOf(pair);
  const bool isMeasured = std::min(pair.before.samples, pair.after.samples) >= kLeastSamples;
  return kDrift * std::clamp(isMeasured ? shared_ : std::max(shared_, kMostShared), own, own * kMostShared);
}

bool Noise::isHeavy() const { return shared_ > kMostShared; }

}  // namespace clv::report
