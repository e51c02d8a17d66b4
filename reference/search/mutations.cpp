// The changes that the search can make to a launch.
#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/search/first_guesses.h"
#include "reference/search/mutator.h"

namespace clv::search {
namespace {

using Basis = Number::Basis;
using Mode = Content::Mode;

const std::vector<Content> kFloatContents{
    {Mode::Range, -4, 4}, {Mode::Range, 0.25, 4}, {Mode::Range, 0.05, 0.95},  {Mode::Range, -1, 1},
    {Mode::Range, 1, 2},  {Mode::Range, 4, 16},   {Mode::Range, -16, -4},     {Mode::Range, 0, 255},
    {Mode::Whole, 1, 8},  {Mode::Whole, -4, 4},   {Mode::Whole, 0, 1},        {Mode::Range, 0.001, 0.03},
    {Mode::Sparse, 1, 4}, {Mode::Whole, 0, 15},   {Mode::Range, -1000, 1000}, {Mode::Increasing, 1, 3}};
const std::vector<Content> kSmallIntegers{{Mode::Range, 0, 1}, {Mode::Range, 0, 3}, {Mode::Range, 1, 2},
                                          {Mode::Range, 1, 4}, {Mode::Range, 0, 7}, {Mode::Sparse, 1, 4}};
const std::vector<Content> kDistinctIntegers{{Mode::Permutation},
                                             {Mode::Increasing, 0, 1},
                                             {Mode::Increasing, 0, 3},
                                             {Mode::Increasing, 1, 7},
                                             {Mode::Increasing, 0, 31}};
const std::vector<Content> kOtherIntegers{
    {Mode::Range, 0, 15},   {Mode::Range, 1, 15},     {Mode::Range, 0, 63},
    {Mode::Range, 1, 100},  {Mode::Range, 0, 255},    {Mode::Range, -2, 2},
    {Mode::Range, 0, 5000}, {Mode::Range, -100, 100}, {Mode::Bits, -100, 100}};

}  // namespace

unsigned Mutator::anyDimension() {
  const Variation& ids = space_.use.ids;
  std::vector<unsigned> active;
  for (unsigned d = 0; d < 3; ++d) {
    if (((ids.globalIds | ids.localIds | ids.groupIds | space_.use.dimensions) >> d & 1) != 0)
      active.push_back(d);
  }
  return active.empty() ? 0 : random_.pick(active);
}

Number Mutator::anySize(const Knob& knob) {
  const uint64_t roll = random_.below(100);
  if (roll < 45 && !knob.use.constants.empty()) {
    const double constant = random_.pick(knob.use.constants);
    if (!isFloat(knob.type)) return {constant + random_.pick({0.0, 0.0, 1.0, -1.0})};
    return {constant + random_.pick({0.0, 0.25, -0.25}) * std::max(std::abs(constant), 0.5)};
  }
  if (isFloat(knob.type) && roll < 90)
    return {random_.pick(
        {0.0, 1.0, 1.0, 2.0, 0.5, 0.25, 0.0625, 0.01, 0.3, 0.9, 4.0, 16.0, 100.0, 1e4, -1.0, -3.5})};
  if (roll < 65 || !knob.use.isSize()) {
    return {random_.pick({0.0, 0.0, 1.0, 1.0,  1.0,  2.0,  2.0,   3.0,   4.0,    4.0,
                          5.0, 8.0, 9.0, 16.0, 32.0, 64.0, 100.0, 256.0, 1024.0, -1.0})};
  }
  if (roll < 75) {
    const std::optional<Number>& other = guess_.knobs[random_.below(guess_.knobs.size())];
    if (other) return *other;
  }
  return {random_.pick({0.0, 0.0, 0.0, 0.0, -1.0, 1.0, 2.0, -5.0}),
          random_.pick({1.0, 1.0, 1.0, 1.0, 2.0, 4.0, 0.5}),
          random_.pick({Basis::Global, Basis::Global, Basis::Global, Basis::Local, Basis::Groups}),
          static_cast<uint8_t>(random_.percent(25) ? 7 : 1U << anyDimension())};
}

void Mutator::changeKnob(size_t knob, Direction direction) {
  const Number now = guess_.knobs[knob].value_or(Number{1});
  const double value = now.valueIn(range_);
  Number next = anySize(space_.use.knobs[knob]);
  if (direction == Direction::Up) {
    if (next.valueIn(range_) <= value)
      next = value < 1 ? Number{1} : now.scaled(random_.pick({2.0, 3.0, 4.0, 4.0, 8.0, 16.0, 64.0}));
  } else if (direction == Direction::Down && (next.valueIn(range_) >= value || next.valueIn(range_) < 0)) {
    next = {isFloat(space_.use.knobs[knob].type) ? value / 4
                                                 : std::floor(value / random_.pick({2.0, 4.0, 16.0}))};
  }
  guess_.knobs[knob] = next;
}

Content Mutator::anyContent(size_t parameter, Direction direction) {
  const InputUse& use = space_.use.parameters[parameter].contents;
  const bool floats = holdsFloats(space_, guess_, parameter);
  const uint64_t roll = random_.below(100);
  if (direction == Direction::Down)
    return floats && roll < 50 ? Content{Mode::Range, 0.05, 0.95} : random_.pick(kSmallIntegers);
  if (direction == Direction::Up)
    return roll < 75 ? random_.pick(kDistinctIntegers) : Content{Mode::Whole, 1, 15};
  if (roll < 30 && !use.constants.empty()) {
    const double constant = random_.pick(use.constants);
    const double reach = random_.pick({1.0, 1.0, 3.0, std::abs(constant) / 2, std::abs(constant)});
    if (random_.percent(25)) return {Mode::Range, *use.constants.begin() - 1, *use.constants.rbegin() + 1};
    return {random_.percent(50) ? Mode::Whole : Mode::Range, constant - reach, constant + reach};
  }
  if (roll < 38) {
    const double only = random_.pick({0.0, 1.0, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0, 128.0});
    return {Mode::Range, only, only};
  }
  if (roll < 43 && use.steers) return {Mode::Edges, -4, 4};
  if (floats && roll < 92) return random_.pick(kFloatContents);
  return random_.pick(roll < 62                   ? kSmallIntegers
                      : roll < 80 && use.isSize() ? kDistinctIntegers
                                                  : kOtherIntegers);
}

void Mutator::changeContent(size_t parameter, Direction direction) {
  setContent(parameter, anyContent(parameter, direction));
}

void Mutator::setContent(size_t parameter, const Content& content) {
  // An image of one colour pins a filter best, and cannot tell a right sampler from a wrong one.
  if (space_.parameters[parameter].kind == ir::ParameterKind::Image && content.lo == content.hi) return;
  guess_.arguments[parameter].content = content;
}

bool Mutator::changeInput(Direction direction) {
  const size_t count = suspectKnobs_.size() + suspectContents_.size();
  if (count == 0) return false;
  size_t chosen = random_.below(count);
  // A short pitch is the commonest cause of a race, so it gets a second draw.
  const auto isPitch = [&](size_t at) {
    return at >= suspectKnobs_.size() || space_.use.knobs[suspectKnobs_[at]].use.multiplies.any();
  };
  if (direction == Direction::Up && !isPitch(chosen)) chosen = random_.below(count);
  if (chosen < suspectKnobs_.size()) {
    changeKnob(suspectKnobs_[chosen], direction);
  } else if (random_.percent(25)) {
    const Content content = anyContent(suspectContents_[chosen - suspectKnobs_.size()], direction);
    for (size_t parameter : suspectContents_) setContent(parameter, content);
  } else {
    changeContent(suspectContents_[chosen - suspectKnobs_.size()], direction);
  }
  return true;
}

// Sizes often have to agree, so all of one role change together.
bool Mutator::changeAllKnobs(Direction direction) {
  const std::vector<Knob>& knobs = space_.use.knobs;
  std::vector<size_t> sizes;
  for (size_t k = 0; k < knobs.size(); ++k) {
    if (knobs[k].use.isSize() && !isFloat(knobs[k].type)) sizes.push_back(k);
  }
  if (sizes.empty()) return false;
  const auto roleOf = [&](size_t k) {
    return std::tuple(knobs[k].use.bounds.byWorkItem(), knobs[k].use.bounds.loop,
                      knobs[k].use.multiplies.any());
  };
  const size_t leader = random_.pick(sizes);
  const bool everyRole = random_.percent(30);
  const double cap = random_.pick({1.0, 2.0, 3.0, 4.0, 8.0});
  changeKnob(leader, direction);
  for (size_t k : sizes) {
    if (!everyRole && roleOf(k) != roleOf(leader)) continue;
    if (direction != Direction::Down) {
      guess_.knobs[k] = guess_.knobs[leader];
    } else if (guess_.knobs[k] && guess_.knobs[k]->valueIn(range_) > cap) {
      guess_.knobs[k] = Number{cap};
    }
  }
  return true;
}

// It takes the operand to rise in step with a knob or an id that flows into it, as most do.
bool Mutator::raiseBy(double amount, const Flow& operand) {
  const std::vector<Input>& inputs = space_.use.flow.inputs();
  std::vector<size_t> knobs = suspectKnobs_;
  std::erase_if(knobs, [&](size_t k) {
    return !guess_.knobs[k] ||
           !operand.inputs[std::ranges::find(inputs, space_.use.knobs[k].input) - inputs.begin()];
  });
  if (!knobs.empty()) {
    const size_t knob = random_.pick(knobs);
    const double divisor = random_.percent(50) ? space_.use.knobs[knob].use.tile : 0;
    guess_.knobs[knob]->plus += amount * std::max(1.0, divisor);
    return true;
  }
  constexpr double kLargestOffset = 1 << 16;
  if (operand.variation.globalIds == 0 || amount < 1 || amount > kLargestOffset) return false;
  guess_.offset[std::countr_zero(operand.variation.globalIds)] += static_cast<uint64_t>(amount);
  return true;
}

// Data that are compared with a constant get that constant and its neighbours.
bool Mutator::gatherAtConstant(const ir::Instruction& comparison) {
  const ir::Operand operand = (comparison.a & ir::kConstantBit) != 0 ? comparison.a : comparison.b;
  if ((operand & ir::kConstantBit) == 0 || suspectContents_.empty()) return false;
  const uint64_t bits = space_.request.program.constants[operand & ~ir::kConstantBit].bits;
  const Scalar type = comparison.from.scalar;
  const double value = numberOf(bits, isFloat(type) ? type : signedOfBits(bitsOf(type)));
  if (!std::isfinite(value)) return false;
  setContent(random_.pick(suspectContents_), value == std::floor(value)
                                                 ? Content{Mode::Whole, value - 1, value + 1}
                                                 : Content{Mode::Range, value, value});
  return true;
}

bool Mutator::alignKnobs() {
  const double unit = random_.pick({4.0, 16.0, 16.0, 64.0});
  for (size_t k : suspectKnobs_) {
    if (guess_.knobs[k] && std::fmod(guess_.knobs[k]->valueIn(range_), unit) != 0)
      guess_.knobs[k] = guess_.knobs[k]->scaled(unit);
  }
  return !suspectKnobs_.empty();
}

bool Mutator::changeAllFloats() {
  const Content content = random_.pick(kFloatContents);
  bool found = false;
  for (size_t i = 0; i < space_.parameters.size(); ++i) {
    if (!space_.use.parameters[i].read || !holdsFloats(space_, guess_, i)) continue;
    setContent(i, content);
    found = true;
  }
  return found;
}

bool Mutator::resizeImages(std::optional<uint32_t> only, Direction direction) {
  const double factor =
      direction == Direction::Up ? random_.pick({1.0, 2.0, 2.0, 4.0, 8.0}) : random_.pick({0.5, 1.0, 2.0});
  const double extra =
      direction == Direction::Up ? random_.pick({0.0, 4.0, 16.0}) : random_.pick({0.0, -3.0});
  const uint64_t dimensions = random_.pick({1, 2, 4, 3, 7, 7});
  bool found = false;
  for (size_t i = 0; i < space_.parameters.size(); ++i) {
    if (space_.parameters[i].kind != ir::ParameterKind::Image || only.value_or(i) != i) continue;
    found = true;
    for (unsigned d = 0; d < 3; ++d) {
      Number& size = guess_.arguments[i].imageSize[d];
      if ((dimensions >> d & 1) == 0) continue;
      size = size.scaled(factor);
      size.plus += extra;
    }
  }
  return found;
}

void Mutator::changeGroup(Direction direction) {
  const unsigned d = anyDimension();
  const bool flat = range_.dimensions == 1;
  uint64_t side = flat ? uint64_t{1} << random_.below(10) : uint64_t{1} << random_.below(6);
  if (random_.percent(40) && !space_.use.sizeHints.empty()) {
    side = random_.pick(space_.use.sizeHints);
    if (!flat && side > 32) side = static_cast<uint64_t>(std::sqrt(static_cast<double>(side)));
    side = std::max<uint64_t>(1, random_.pick({side, side, side / 2, side * 2, std::bit_floor(side)}));
  }
  if (direction == Direction::Down && side >= range_.local[d])
    side = std::max<uint64_t>(1, range_.local[d] / 2);
  const bool square = random_.percent(50);
  for (unsigned other = 0; other < guess_.dimensions; ++other) {
    if (other != d && !(square && guess_.local[other] > 1)) continue;
    if (guess_.groups[other] > 1)
      guess_.groups[other] = direction == Direction::Down && random_.percent(30)
                                 ? guess_.groups[other]
                                 : std::max<uint64_t>(2, range_.global[other] / side);
    guess_.local[other] = side;
  }
}

void Mutator::changeGroupCount(Direction direction) {
  uint64_t& groups = guess_.groups[anyDimension()];
  groups = direction == Direction::Down ? std::max<uint64_t>(1, groups / 2)
                                        : random_.pick<uint64_t>({1, 2, 3, 5, groups * 2, groups * 8});
}

// Takes away one way in which work-items differ.
void Mutator::collapseRange() {
  const unsigned d = anyDimension();
  switch (random_.below(5)) {
    case 0: guess_.groups = {1, 1, 1}; break;
    case 1: guess_.groups[d] = 1; break;
    case 2:
      guess_.groups[d] = range_.global[d];
      guess_.local[d] = 1;
      break;
    case 3:
      guess_.local[d] = range_.global[d];
      guess_.groups[d] = 1;
      break;
    default: {
      const unsigned kept = anyDimension();
      guess_.local[d] = guess_.groups[d] = 1;
      if (kept != d && range_.global[kept] < kManyWorkItems)
        guess_.groups[kept] *= kManyWorkItems / range_.global[kept];
    }
  }
}

// Stencils reach below the first id.
void Mutator::shiftRange() {
  const uint64_t shift = random_.pick<uint64_t>({1, 1, 2, 4, 16});
  const bool every = random_.percent(70);
  const unsigned chosen = anyDimension();
  for (unsigned d = 0; d < guess_.dimensions; ++d) {
    if ((every || d == chosen) && (space_.use.ids.globalIds >> d & 1) != 0)
      guess_.offset[d] = guess_.offset[d] * 2 + shift;
  }
}

void Mutator::changeAnything() {
  const uint64_t roll = random_.below(100);
  if (roll < 50 && changeInput(Direction::Any)) return;
  if (roll < 62 && changeAllKnobs(Direction::Any)) return;
  if (roll < 84) return changeGroup(Direction::Any);
  if (roll < 90) return changeGroupCount(Direction::Any);
  if (roll < 97) return collapseRange();
  shiftRange();
}

}  // namespace clv::search
