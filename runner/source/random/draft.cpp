#include "runner/source/random/draft.h"

#include <cctype>

namespace clv::random {
namespace {

struct Chance {
  Feature feature;
  unsigned percent;
  Feature needs = Feature::Always;
};

using enum Feature;

constexpr Chance kChances[] = {
    {Barriers, 60},
    {BarriersInBranches, 50, Barriers},
    {BarriersInLoops, 60, Barriers},
    {SharedMemory, 60, Barriers},
    {Atomics, 15},
    {Exchanges, 10},
    {Branches, 80},
    {Loops, 75},
    {LoopNests, 25, Loops},
    {Switches, 30},
    {Jumps, 45},
    {Gotos, 15},
    {Returns, 25},
    {Guards, 25},
    {DeadCode, 15},
    {DeadPrintf, 40, DeadCode},
    {EndlessLoops, 30, DeadCode},
    {Helpers, 45},
    {NoInline, 40, Helpers},
    {Arrays, 40},
    {Structs, 40},
    {Unions, 20},
    {Pointers, 30},
    {Tables, 20},
    {Vectors, 45},
    {NarrowIntegers, 50},
    {LongIntegers, 35},
    {Builtins, 45},
    {Floats, 30},
    {InexactFloats, 30, Floats},
    {RelaxedMath, 6},
    {Offsets, 15},
    {Images, 10},
};

// Few kernels draw any of these, so that a plain device can still run most.
constexpr unsigned kDemandingPercent = 12;
constexpr Chance kDemanding[] = {{Halves, 35},
                                 {Doubles, 60, Floats},
                                 {LargeGroups, 50},
                                 {GenericPointers, 70, Pointers},
                                 {GroupFunctions, 40, Barriers},
                                 {SubGroups, 30, Barriers}};

constexpr unsigned kProductionPercent = 40;

}  // namespace

Draft::Draft(uint64_t seed) : random(seed), features(1), taste(random.below(UINT64_MAX)) {
  const auto draw = [&](const Chance& chance) {
    features[static_cast<size_t>(chance.feature)] = random.percent(chance.percent) && has(chance.needs);
  };
  for (const Chance& chance : kChances) draw(chance);
  if (random.percent(kDemandingPercent)) {
    for (const Chance& chance : kDemanding) draw(chance);
  }
  // A driver may keep halves in floats, and regroup relaxed math, so neither has one exact result.
  if (has(Halves) || has(RelaxedMath))
    features.set(static_cast<size_t>(Floats)).set(static_cast<size_t>(InexactFloats));
  using enum Scalar;
  if (has(NarrowIntegers)) {
    for (unsigned left = between(1, 2); left > 0; --left) scalars.push_back(random.pick({I8, U8, I16, U16}));
  }
  if (has(LongIntegers)) scalars.push_back(random.pick({I64, U64}));
  scalars.push_back(random.pick({I32, U32}));
  if (has(Floats)) scalars.push_back(F32);
  if (has(Halves)) scalars.insert(scalars.end(), 2, F16);
  if (has(Doubles)) scalars.push_back(F64);
  for (unsigned left = has(Vectors) ? between(1, 2) : 0; left > 0; --left)
    widths.push_back(random.pick({2, 2, 3, 3, 4, 4, 8, 16}));
}

bool Draft::draws(std::string_view pattern) const {
  uint64_t hash = taste;
  for (const char c : pattern) hash = search::mixBits(hash, c);
  return hash % 100 < kProductionPercent;
}

ValueType Draft::anyValue() {
  ValueType type = anyScalar();
  if (!widths.empty() && random.percent(55)) type.lanes = random.pick(widths);
  return type;
}

Slot Draft::anySlot() {
  Slot slot;
  if (!aggregates.empty() && random.percent(40)) {
    slot.aggregate = random.below(aggregates.size());
  } else {
    slot.value = anyValue();
  }
  if (has(Arrays) && random.percent(30))
    slot.count = slot.aggregate || slot.value.lanes > 1 ? between(2, 3) : random.pick({2, 3, 4, 5, 8});
  return slot;
}

std::string Draft::typeOf(const Slot& slot) const {
  return slot.aggregate ? aggregates[*slot.aggregate].name : nameOf(slot.value);
}

std::string Draft::declare(const Slot& slot, const std::string& name) const {
  return typeOf(slot) + " " + name + (slot.count > 0 ? "[" + std::to_string(slot.count) + "]" : "");
}

bool mentions(std::string_view text, std::string_view name) {
  const auto inWord = [&](size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (!inWord(at - 1) && !inWord(at + name.size())) return true;
  }
  return false;
}

std::string memberName(size_t index) { return {static_cast<char>('a' + index)}; }

}  // namespace clv::random
