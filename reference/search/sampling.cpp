// In a defined launch, groups reach each other only through atomics. So what some groups write can be worked
// out without the others, once every atomic in global memory is taken to be unknown. The groups are cut into
// equal strata, and a short run is taken from each: the very first and the very last, where a kernel meets
// its bounds, and a random one from the rest. A small sample shows the cost, and sets the size of the real
// one.
#include "reference/search/sampling.h"

#include <algorithm>

#include "reference/search/random.h"

namespace clv::search {
namespace {

constexpr uint64_t kWorkItemsPerRun = 128, kRunsInPilot = 3;
// A sample may take this part of a whole launch's budget, and of its groups.
constexpr uint64_t kPartOfBudget = 6, kPartOfGroups = 4;

bool canBeSampled(const SearchSpace& space, const Attempt& whole) {
  const std::optional<machine::Finding>& finding = whole.execution.finding;
  if (!space.request.maySample || !finding ||
      (finding->problem != machine::Problem::OutOfSteps && finding->problem != machine::Problem::OutOfMemory))
    return false;
  // A sample cannot show how long a buffer must be.
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    const ArgumentSpec& argument = whole.setup.arguments[space.ownerOf(i)];
    if (space.parameters[i].kind == ir::ParameterKind::Buffer && !argument.count && !argument.isNull)
      return false;
  }
  // The machine numbers work-items in 32 bits.
  double items = 1;
  for (unsigned d = 0; d < 3; ++d)
    items *= static_cast<double>(whole.setup.range.groups(d) * whole.setup.range.local[d]);
  return !space.use.prints && items <= UINT32_MAX;
}

std::vector<machine::GroupRun> runsOf(uint64_t groups, uint64_t length, uint64_t count, uint64_t seed) {
  Random random(seed);
  std::vector<machine::GroupRun> runs;
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t first = groups * i / count, room = groups * (i + 1) / count - first - length;
    const uint64_t begin = first + (i == 0 ? 0 : i + 1 == count ? room : random.below(room + 1));
    runs.push_back({begin, begin + length});
  }
  return runs;
}

}  // namespace

std::optional<Attempt> attemptSample(const SearchSpace& space, const Attempt& whole) {
  if (!canBeSampled(space, whole)) return std::nullopt;
  const NDRange& range = whole.setup.range;
  const uint64_t groups = range.groupCount(), budget = space.request.fixedSteps;
  const uint64_t length = std::max<uint64_t>(1, std::min(kWorkItemsPerRun / range.groupSize(), groups / 64));
  const uint64_t mostRuns = groups / length / kPartOfGroups;
  if (mostRuns == 0) return std::nullopt;
  const auto attemptRuns = [&](uint64_t count) {
    Setup setup = whole.setup;
    setup.sample = runsOf(groups, length, count, space.request.seed);
    return makeAttempt(space, whole.guess, std::move(setup), std::max(budget, kFixedSteps));
  };

  const uint64_t pilotRuns = std::min(kRunsInPilot, mostRuns);
  Attempt pilot = attemptRuns(pilotRuns);
  if (!pilot.isDefined()) return pilot;
  const uint64_t runs =
      std::min(mostRuns, budget / kPartOfBudget * pilotRuns / std::max<uint64_t>(pilot.execution.steps, 1));
  if (runs <= pilotRuns) return pilot;
  Attempt sample = attemptRuns(runs);
  const std::optional<machine::Finding>& finding = sample.execution.finding;
  return !finding || finding->isUndefined() ? std::move(sample) : std::move(pilot);
}

std::optional<double> shareOf(const Setup& setup) {
  if (setup.sample.empty()) return std::nullopt;
  uint64_t groups = 0;
  for (const machine::GroupRun& run : setup.sample) groups += run.end - run.begin;
  return static_cast<double>(groups) / static_cast<double>(setup.range.groupCount());
}

}  // namespace clv::search
