// The end of a search: launches that are unlike the best one, and the choice among all that were found.
#include <algorithm>

#include "reference/search/explorer.h"
#include "reference/search/variations.h"

namespace clv::search {
namespace {

constexpr size_t kMaxTrials = 24, kMostKnobsVaried = 10;
// A launch above this is not repeated for each knob, or for each local size that a driver may pick.
constexpr uint64_t kCheapSteps = 100'000;
constexpr uint64_t kLargestDoubledBytes = 64 << 10;

// A store that is one stride or one row too far would miss the guard zone. More room changes nothing for the
// machine.
void giveRoom(const SearchSpace& space, Attempt& attempt) {
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    const ir::Parameter& parameter = space.parameters[i];
    ArgumentSpec& argument = attempt.setup.arguments[i];
    if (parameter.kind != ir::ParameterKind::Buffer || parameter.space != ir::Space::Global ||
        argument.count || argument.isNull || !attempt.execution.memory[i].written ||
        attempt.bytes[i] > kLargestDoubledBytes)
      continue;
    argument.count = 2 * (attempt.bytes[i] / parameter.layout.size);
    attempt.bytes[i] = *argument.count * parameter.layout.size;
  }
}

}  // namespace

AttemptRef Explorer::firstGood(const AttemptRef& base, const std::vector<Guess>& guesses) {
  for (const Guess& guess : guesses) {
    AttemptRef attempt = tryFrom(base, guess);
    if (attempt && attempt->passes() && attempt->checked() >= 0.9 * base->checked() &&
        (base->hasRace() || !attempt->hasRace()))
      return attempt;
  }
  return nullptr;
}

void Explorer::leaveGroupToDriver(const AttemptRef& base) {
  const bool isCostly = space_.use.knowsItsGroup && base->execution.steps > kCheapSteps / 4;
  if (space_.fixesGroup() || !base->passes() || base->hasRace() || base->setup.range.workItems() == 1 ||
      isCostly)
    return;
  Setup setup = base->setup;
  setup.leaveGroupToDriver();
  const AttemptRef attempt = trySetup(base->guess, setup, 4 * base->execution.steps + kCheapSteps);
  if (attempt && attempt->passes() && !attempt->hasRace()) unlike_.push_back(attempt);
}

void Explorer::varyShape(const AttemptRef& base) {
  if (AttemptRef odd = firstGood(base, withOddGroups(space_, base->guess))) unlike_.push_back(std::move(odd));
  leaveGroupToDriver(base);
  if (base->execution.steps > kCheapSteps / 2) return;
  if (AttemptRef many = firstGood(base, {withMoreGroups(base->guess)})) unlike_.push_back(std::move(many));
}

void Explorer::varySizes(const AttemptRef& base) {
  for (const Guess& guess : withLargerSizes(space_, base->guess)) {
    const AttemptRef larger =
        tryGuess(guess, std::min(12 * base->execution.steps, 10 * kCheapSteps) + kCheapSteps);
    if (!larger || !larger->passes() || larger->hasRace() != base->hasRace()) continue;
    unlike_.push_back(larger);
    break;
  }
  Guess allNull = base->guess;
  for (size_t i = 0; i < space_.parameters.size(); ++i) {
    if (const std::optional<Guess> guess = withNullBuffer(space_, base->guess, i)) tryFrom(base, *guess);
    allNull = withNullBuffer(space_, allNull, i).value_or(allNull);
  }
  tryFrom(base, allNull);
  // Most of these skip the work, and so cost little.
  for (size_t knob = 0; knob < std::min(space_.use.knobs.size(), 2 * kMostKnobsVaried); ++knob) {
    if (const std::optional<Guess> guess = withNegativeSize(space_, base->guess, knob))
      tryGuess(*guess, std::min(2 * base->execution.steps, 3 * kCheapSteps) + kCheapSteps / 10);
  }
  separateSizes(base);
}

// All at once if the kernel takes that, and otherwise one by one.
void Explorer::separateSizes(const AttemptRef& base) {
  const size_t knobs = std::min(space_.use.knobs.size(), kMostKnobsVaried);
  Guess all = base->guess;
  for (size_t knob = 0; knob < knobs; ++knob) all = withDistinctSize(space_, all, knob).value_or(all);
  if (AttemptRef attempt = firstGood(base, {all})) return unlike_.push_back(std::move(attempt));
  if (base->execution.steps > 3 * kCheapSteps) return;
  AttemptRef distinct = base;
  for (size_t knob = 0; knob < knobs; ++knob) {
    if (const std::optional<Guess> guess = withDistinctSize(space_, distinct->guess, knob)) {
      if (AttemptRef attempt = firstGood(distinct, {*guess})) distinct = std::move(attempt);
    }
  }
  if (distinct != base) unlike_.push_back(distinct);
}

void Explorer::varyData(const AttemptRef& base) {
  if (AttemptRef wide = firstGood(base, withWideData(space_, base->guess)))
    unlike_.push_back(std::move(wide));
  firstGood(base, withTies(space_, base->guess));
  // A launch with a handful of results sees few edge values, so it is repeated with others.
  const unsigned rounds = base->written < 32 && base->execution.steps < kCheapSteps ? 6 : 1;
  for (unsigned round = 0; round < rounds; ++round) {
    for (const Guess& guess : withEdgeValues(space_, base->guess, round)) {
      const AttemptRef attempt = tryFrom(base, guess);
      if (!attempt || !attempt->passes() || attempt->hasRace() != base->hasRace()) continue;
      unlike_.push_back(attempt);
      break;
    }
  }
}

Exploration Explorer::choose(const AttemptRef& base) {
  std::vector<AttemptRef>& chosen = result_.chosen;
  chosen.clear();
  Showing shown(space_.prepared);
  const auto take = [&](const AttemptRef& attempt) {
    if (std::ranges::count(chosen, attempt) > 0) return;
    chosen.push_back(attempt);
    shown.add(*attempt);
  };
  if (base->hasRace() && bestWithoutRace_ && bestWithoutRace_->passes()) take(bestWithoutRace_);
  take(base);
  std::ranges::for_each(unlike_, take);
  while (chosen.size() < kMaxTrials) {
    AttemptRef next;
    double most = 0;
    for (const AttemptRef& attempt : covering_) {
      const double merit = static_cast<double>(shown.newsIn(*attempt)) *
                           (attempt->written == 0 ? 1 : 0.2 + attempt->checked());
      if (merit > most) std::tie(next, most) = std::pair(attempt, merit);
    }
    if (!next) break;
    take(next);
  }
  for (const AttemptRef& attempt : std::span(chosen).subspan(1)) giveRoom(space_, *attempt);
  result_.hazards = hazards_.hazardsBeside(*base);
  return result_;
}

}  // namespace clv::search
