#include "reference/search/growth.h"

#include <algorithm>
#include <numeric>

namespace clv::search {
namespace {

constexpr uint64_t kMostGrownItems = 1 << 22;
constexpr unsigned kMostDoublings = 24;
constexpr size_t kMostLoneKnobs = 4;
// What the reference spends besides its steps, in their measure.
constexpr double kStepsPerItem = 10, kStepsPerOutput = 30;
// A little under what the machine lets one launch touch.
constexpr double kMostGrownBytes = 25e6;

// The things that double together.
struct Direction {
  uint8_t dimensions = 0;  // a mask, of those that get more work-groups
  std::vector<size_t> knobs;
  bool images = false;  // those of their sizes that do not follow the range
};

template <typename Test>
std::vector<size_t> integerKnobs(const SearchSpace& space, const Test& test) {
  std::vector<size_t> found;
  for (size_t k = 0; k < space.use.knobs.size(); ++k) {
    const Knob& knob = space.use.knobs[k];
    if (!isFloat(knob.type) && !space.fixed(knob.input.parameter).content && test(knob.use, k))
      found.push_back(k);
  }
  return found;
}

// More work-items, in every dimension and then in each, with the sizes that do not follow by themselves.
void addWiderRanges(const SearchSpace& space, const Guess& guess, std::vector<Direction>& directions) {
  const uint8_t all = (space.use.ids.globalIds | space.use.ids.groupIds) & ((1U << guess.dimensions) - 1);
  if (space.fixesRange() || all == 0) return;
  std::vector<uint8_t> masks{all};
  for (const uint8_t one : {4, 2, 1}) {
    if ((all & one) != 0 && all != one) masks.push_back(one);
  }
  for (const uint8_t mask : masks) {
    const auto lags = [&](size_t k) {
      const std::optional<Number>& number = guess.knobs[k];
      return number && (number->times == 0 || number->basis == Number::Basis::Local ||
                        (number->dimensions & mask) == 0);
    };
    const auto bounds = [&](const InputUse& use, size_t k) {
      return lags(k) && ((use.bounds.globalIds | use.bounds.groupIds) & mask) != 0;
    };
    const auto boundsOrPitch = [&](const InputUse& use, size_t k) {
      return bounds(use, k) || (lags(k) && use.indexes && use.multiplies.any());
    };
    directions.push_back({mask, integerKnobs(space, bounds)});
    directions.push_back({mask, integerKnobs(space, boundsOrPitch), true});
  }
}

void addLongerLoops(const SearchSpace& space, std::vector<Direction>& directions) {
  const std::vector<size_t> bounds =
      integerKnobs(space, [](const InputUse& use, size_t) { return use.bounds.loop; });
  if (bounds.empty()) return;
  directions.push_back({.knobs = bounds});
  directions.push_back({.knobs = integerKnobs(space, [](const InputUse& use, size_t) {
                          return use.bounds.loop || (use.indexes && use.multiplies.any());
                        })});
  for (size_t i = 0; bounds.size() > 1 && i < std::min(bounds.size(), kMostLoneKnobs); ++i)
    directions.push_back({.knobs = {bounds[i]}});
}

// With the groups that it came to have, which a spec or a limit may have changed.
Guess settledGuess(const Attempt& attempt) {
  Guess guess = attempt.guess;
  const NDRange& range = attempt.setup.range;
  guess.dimensions = range.dimensions;
  guess.local = range.local;
  for (unsigned d = 0; d < 3; ++d) guess.groups[d] = range.groups(d);
  return guess;
}

Guess doubled(const Attempt& attempt, const Direction& direction, unsigned doublings) {
  Guess guess = settledGuess(attempt);
  const uint64_t factor = uint64_t{1} << doublings;
  for (unsigned d = 0; d < 3; ++d) guess.groups[d] *= (direction.dimensions >> d & 1) != 0 ? factor : 1;
  for (const size_t k : direction.knobs) {
    const double value = guess.knobs[k] ? guess.knobs[k]->valueIn(attempt.setup.range) : 1;
    guess.knobs[k] = Number{std::max(value, 1.0)}.scaled(static_cast<double>(factor));
  }
  for (ArgumentGuess& argument : guess.arguments) {
    for (Number& size : argument.imageSize) {
      if (direction.images && size.times == 0) size = size.scaled(static_cast<double>(factor));
    }
  }
  return guess;
}

double itemsOf(const Attempt& attempt) { return static_cast<double>(attempt.setup.range.workItems()); }
double busyItemsOf(const Attempt& attempt) { return static_cast<double>(attempt.execution.activeWorkItems); }
double stepsOf(const Attempt& attempt) { return static_cast<double>(attempt.execution.steps); }
double outputsOf(const Attempt& attempt) { return attempt.written; }
double costOf(const Attempt& attempt) {
  return stepsOf(attempt) + kStepsPerItem * static_cast<double>(attempt.execution.finishedWorkItems) +
         kStepsPerOutput * attempt.written;
}
double largestBufferOf(const Attempt& attempt) {
  return attempt.bytes.empty()
             ? 0
             : static_cast<double>(*std::max_element(attempt.bytes.begin(), attempt.bytes.end()));
}

double bytesIn(const Attempt& attempt) {
  return std::accumulate(attempt.bytes.begin(), attempt.bytes.end(), 0.0);
}

using Measure = double (*)(const Attempt&);

// Added work-items must be about as busy as the others were. A longer loop must take more steps.
bool doesMoreWork(const Attempt& before, const Attempt& after) {
  if (before.written > 0 && after.written == 0) return false;
  const double added = itemsOf(after) / itemsOf(before) - 1;
  if (added <= 0) return stepsOf(after) > stepsOf(before);
  const auto keepsPace = [&](Measure measure, double share) {
    return measure(before) > 0 && measure(after) - measure(before) >= share * added * measure(before);
  };
  return keepsPace(busyItemsOf, 0.75) && (keepsPace(outputsOf, 0.75) || keepsPace(stepsOf, 0.9));
}

// How often `measure` may grow again as it did from `before` to `after`. It is taken to be a polynomial.
unsigned doublingsWithin(double limit, Measure measure, const Attempt& before, const Attempt& after) {
  if (measure(after) <= measure(before)) return kMostDoublings;
  double factor = 2;
  while (1.25 * factor * measure(before) < measure(after) && factor < limit) factor *= 2;
  unsigned count = 0;
  double value = measure(after), rise = value - measure(before);
  for (; count < kMostDoublings; ++count) {
    rise *= factor;
    value += rise;
    if (value > limit) break;
  }
  return count;
}

class Grower {
 public:
  Grower(const SearchSpace& space, AttemptRef start, uint64_t steps)
      : space_(space), best_(std::move(start)), target_(static_cast<double>(steps)), left_(2.5 * target_) {
    space_.mostWorkItems = kMostGrownItems;
  }

  AttemptRef run(bool lengthensLoops) {
    std::vector<Direction> directions;
    addWiderRanges(space_, settledGuess(*best_), directions);
    if (lengthensLoops) addLongerLoops(space_, directions);
    for (const Direction& direction : directions) {
      // The last doublings would cost as much again as all before them.
      if (4 * costOf(*best_) > target_) break;
      follow(direction);
    }
    return best_;
  }

 private:
  // One doubling shows how the cost grows. Then comes the largest that the budget allows, and bisection.
  void follow(const Direction& direction) {
    const AttemptRef start = best_;
    if (!tryGuess(doubled(*start, direction, 1), std::max(32 * costOf(*start), target_ / 256))) return;
    unsigned good = 1;
    unsigned bad = 2 + std::min({doublingsWithin(target_, costOf, *start, *best_),
                                 doublingsWithin(kMaxBufferBytes, largestBufferOf, *start, *best_),
                                 doublingsWithin(kMostGrownBytes, bytesIn, *start, *best_),
                                 doublingsWithin(kMostGrownItems, itemsOf, *start, *best_)});
    for (unsigned next = bad - 1; next > good; next = (good + bad) / 2)
      (tryGuess(doubled(*start, direction, next), target_) ? good : bad) = next;
  }

  bool tryGuess(Guess guess, double steps) {
    Setup setup = space_.resolve(guess);
    if (setup == best_->setup || setup.range.local != best_->setup.range.local ||
        left_ < 2 * costOf(*best_) || std::find(refused_.begin(), refused_.end(), setup) != refused_.end())
      return false;
    const auto budget = static_cast<uint64_t>(std::min({steps, target_, left_}));
    auto attempt = std::make_shared<Attempt>(makeAttempt(space_, std::move(guess), std::move(setup), budget));
    left_ -= costOf(*attempt);
    if (!attempt->isDefined() || (attempt->hasRace() && !best_->hasRace()) ||
        !doesMoreWork(*best_, *attempt)) {
      refused_.push_back(attempt->setup);
      return false;
    }
    best_ = std::move(attempt);
    return true;
  }

  SearchSpace space_;
  AttemptRef best_;
  double target_;  // the cost of one launch
  double left_;    // for all
  std::vector<Setup> refused_;
};

}  // namespace

AttemptRef grow(const SearchSpace& space, AttemptRef start, Growth growth) {
  return Grower(space, std::move(start), growth.steps).run(growth.lengthensLoops);
}

}  // namespace clv::search
