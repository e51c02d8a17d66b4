#include "runner/report/speed_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runner/store/figures.h"

namespace clv::report {
namespace {

// Beyond this, the noise would explain a factor of twenty.
constexpr double kMostSpread = 1;

std::string factorText(double slowdown) {
  if (std::abs(slowdown - 1) < 0.005) return "no change";
  return fmt::format("{:.2f} times {}", std::max(slowdown, 1 / slowdown),
                     slowdown >= 1 ? "slower" : "faster");
}

std::string figureWithSpread(const std::string& id, const Timing& timing) {
  return store::figureText(id, timing, store::UnitName::Write) + " " + store::spreadText(timing);
}

const char* clockOf(const Timing& timing) {
  return timing.hostClock ? "the host's clock" : "the device's events";
}

}  // namespace

void SpeedDiff::add(const std::string& id, const Timing& before, const Timing& after) {
  const auto decline = [&](std::string why) {
    declined_.push_back({SpeedChange::Kind::NotCompared, id, std::move(why)});
  };
  if (before.unit != after.unit) return decline("it counted " + before.unit + ", and now " + after.unit);
  if (before.hostClock != after.hostClock)
    return decline(fmt::format("it was timed by {}, and now by {}", clockOf(before), clockOf(after)));
  if (before.launch != after.launch)
    return decline("its launch was " + before.launch + ", and is now " + after.launch);
  if (std::max(before.spread, after.spread) > kMostSpread)
    return decline("it is too noisy: " + figureWithSpread(id, before) + " -> " + figureWithSpread(id, after));
  pairs_.push_back({id, before, after});
}

SpeedFindings SpeedDiff::findings() const {
  SpeedFindings found{declined_};
  if (pairs_.empty()) return found;
  const Noise noise(pairs_);
  std::vector<double> slowdowns, allowances;
  uint64_t withinNoise = 0, otherAmounts = 0;
  for (const FigurePair& pair : pairs_) {
    const double slowdown = pair.slowdown(), allowed = noise.factorFor(pair);
    const bool sameAmount = pair.before.amount == pair.after.amount;
    slowdowns.push_back(slowdown);
    allowances.push_back(allowed);
    otherAmounts += sameAmount ? 0 : 1;
    if (std::max(slowdown, 1 / slowdown) <= allowed) {
      ++withinNoise;
      continue;
    }
    std::string text =
        fmt::format("{} -> {}: {}, where noise explains {:.2f}", figureWithSpread(pair.id, pair.before),
                    figureWithSpread(pair.id, pair.after), factorText(slowdown), allowed);
    if (!sameAmount) {
      text += fmt::format("; by rate, as the amount went from {:.0f} to {:.0f} {}", pair.before.amount,
                          pair.after.amount, pair.after.unit);
    }
    found.changes.push_back(
        {slowdown > 1 ? SpeedChange::Kind::Slower : SpeedChange::Kind::Faster, pair.id, text});
  }
  found.totals = {fmt::format("Figures within the noise: {} of {}", withinNoise, pairs_.size()),
                  fmt::format("At the median: {}, where noise explains {:.2f}",
                              factorText(store::medianOf(slowdowns)), store::medianOf(allowances))};
  if (otherAmounts > 0)
    found.totals.push_back(fmt::format("Figures of another amount, compared by rate: {}", otherAmounts));
  if (noise.isHeavy())
    found.totals.emplace_back("These runs are very noisy, as on a busy machine; repeat them on an idle one");
  return found;
}

std::string warningAboutHardware(const store::Run& earlier, size_t earlierDevice, const store::Run& later,
                                 size_t laterDevice) {
  const DeviceDescription& before = earlier.devices[earlierDevice].description;
  const DeviceDescription& after = later.devices[laterDevice].description;
  constexpr const char* kSo = "so a change of speed need not be the driver's";
  if (before.name != after.name)
    return fmt::format("The hardware differs, {}: {} -> {}", kSo, before.name, after.name);
  if (before.computeUnits != after.computeUnits && before.computeUnits != 0 && after.computeUnits != 0) {
    return fmt::format("The hardware differs, {}: {} -> {} compute units", kSo, before.computeUnits,
                       after.computeUnits);
  }
  if (earlier.machine != later.machine && !earlier.machine.empty() && !later.machine.empty())
    return fmt::format("The machines differ, {}: {} -> {}", kSo, earlier.machine, later.machine);
  return "";
}

}  // namespace clv::report
