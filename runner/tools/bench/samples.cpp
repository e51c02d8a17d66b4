#include "runner/tools/bench/samples.h"

#include <algorithm>
#include <cmath>

namespace clv::bench {
namespace {

double percentile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   place - static_cast<double>(below));
}

}  // namespace

double spreadOf(const std::vector<double>& values) {
  const double middle = percentile(values, 0.5);
  return middle > 0 ? (percentile(values, 0.9) - percentile(values, 0.1)) / 2 / middle : 0;
}

bool eventsAreCredible(const std::vector<device::RunTimes>& runs) {
  // The two clocks may drift apart a little. No command takes as little as a few ticks.
  constexpr double kMostOverHost = 1.05, kLeastSeconds = 1e-8;
  constexpr double kLongWaitSeconds = 0.2, kLeastShareOfLongWait = 0.001;
  const auto credible = std::count_if(runs.begin(), runs.end(), [](const device::RunTimes& run) {
    if (run.host > kLongWaitSeconds && run.running < kLeastShareOfLongWait * run.host) return false;
    return run.running >= kLeastSeconds && run.running <= kMostOverHost * run.host;
  });
  return 2 * static_cast<size_t>(credible) > runs.size();
}

}  // namespace clv::bench
