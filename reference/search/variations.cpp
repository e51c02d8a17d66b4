#include "reference/search/variations.h"

#include <algorithm>
#include <cmath>

#include "reference/search/first_guesses.h"

namespace clv::search {
namespace {

bool isData(const InputUse& use) { return !use.isSize(); }

bool isSizeKnob(const SearchSpace& space, const Guess& guess, size_t knob) {
  return guess.knobs[knob] && !isFloat(space.use.knobs[knob].type) && space.use.knobs[knob].use.isSize();
}

Guess withGroups(Guess guess, const NDRange& range, const std::array<uint64_t, 3>& sides) {
  for (unsigned d = 0; d < range.dimensions; ++d) {
    if (range.local[d] == 1) continue;
    guess.local[d] = sides[d];
    guess.groups[d] =
        range.groups(d) == 1 ? 1 : std::max<uint64_t>(2, (range.global[d] + sides[d] - 1) / sides[d]);
  }
  return guess;
}

Guess withOffset(const SearchSpace& space, Guess guess) {
  for (unsigned d = 0; d < guess.dimensions; ++d) {
    if ((space.use.ids.globalIds >> d & 1) != 0) guess.offset[d] += 3 - d;
  }
  return guess;
}

// `contentOf` takes the index of a parameter that is data.
template <typename ContentOf>
Guess withData(const SearchSpace& space, Guess guess, bool changesConditions, const ContentOf& contentOf) {
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    const ParameterUse& use = space.use.parameters[i];
    if (use.read && isData(use.contents)) guess.arguments[i].content = contentOf(i);
  }
  for (size_t k = 0; k < guess.knobs.size(); ++k) {
    const InputUse& use = space.use.knobs[k].use;
    if (isData(use) && (changesConditions || !use.steers)) guess.knobs[k].reset();
  }
  return guess;
}

enum class EdgeScope : uint8_t { Everything, AllButSizes, Floats };

Guess withEdgesIn(const SearchSpace& space, Guess guess, EdgeScope scope, unsigned round) {
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    const ParameterUse& use = space.use.parameters[i];
    const bool floats = holdsFloats(space, guess, i);
    const bool isValue = space.parameters[i].kind == ir::ParameterKind::Value;
    if (!use.read || (scope != EdgeScope::Everything && !isData(use.contents))) continue;
    if (scope == EdgeScope::Floats && !floats) continue;
    // One NaN in a value would be in every result, and hide the rest.
    if (isValue && round == 0) continue;
    Content& content = guess.arguments[i].content;
    const bool ranged = content.mode == Content::Mode::Range && content.lo < content.hi;
    content = {Content::Mode::Edges, ranged ? content.lo : -4, (ranged ? content.hi : 4) + round};
    for (size_t k = 0; k < guess.knobs.size(); ++k) {
      const Knob& knob = space.use.knobs[k];
      if (knob.input.parameter == i && isData(knob.use) && round > 0) guess.knobs[k].reset();
    }
  }
  return guess;
}

}  // namespace

std::vector<Guess> withOddGroups(const SearchSpace& space, const Guess& guess) {
  const NDRange range = space.rangeOf(guess);
  const bool isFlat = range.groupSize() == range.local[0];
  const Guess odd = withGroups(guess, range, {isFlat ? 21U : 7U, 3, 5});
  const Guess even = withGroups(guess, range, {isFlat ? 24U : 6U, 6, 2});
  return {withOffset(space, odd), odd, withOffset(space, even), even, withOffset(space, guess)};
}

std::vector<Guess> withOtherGroups(const SearchSpace& space, const Guess& guess) {
  using Sides = std::array<uint64_t, 3>;
  const Variation& ids = space.use.ids;
  std::vector<Sides> groups;
  if ((ids.localIds & 3) == 3)
    groups = {{32, 8, 1}, {16, 16, 1}, {32, 4, 1},  {16, 4, 1},
              {16, 8, 1}, {32, 16, 1}, {32, 32, 1}, {64, 4, 1}};
  for (auto hint = space.use.sizeHints.rbegin(); hint != space.use.sizeHints.rend(); ++hint) {
    for (unsigned d = 0; d < guess.dimensions && *hint <= space.request.limits.maxGroupSize; ++d) {
      if (((ids.localIds | ids.globalIds) >> d & 1) != 0) groups.emplace_back(Sides{1, 1, 1})[d] = *hint;
    }
  }
  if (ids.localIds == 1) groups.insert(groups.end(), {{32, 1, 1}, {16, 1, 1}});
  std::vector<Guess> guesses;
  for (const Sides& sides : groups) {
    Guess& other = guesses.emplace_back(guess);
    other.local = sides;
    // An id that indexes local memory may be a global one.
    for (unsigned d = 0; d < 3; ++d)
      other.groups[d] =
          sides[d] > 1 && ids.localIds == 0 ? 1 : std::min<uint64_t>(guess.groups[d], d == 0 ? 2 : 1);
  }
  return guesses;
}

Guess withMoreGroups(Guess guess) {
  const auto spread = std::ranges::count_if(guess.groups, [](uint64_t groups) { return groups > 1; });
  for (uint64_t& groups : guess.groups) groups *= groups == 1 ? 1 : spread == 1 ? 9 : spread == 2 ? 3 : 2;
  return guess;
}

std::vector<Guess> withLargerSizes(const SearchSpace& space, const Guess& guess) {
  const NDRange range = space.rangeOf(guess);
  std::vector<Guess> guesses;
  for (const auto& [remainder, growsLoops] :
       {std::pair{1.0, true}, std::pair{0.0, true}, std::pair{1.0, false}}) {
    Guess& larger = guesses.emplace_back(guess);
    // A longer loop over an image reaches further.
    for (ArgumentGuess& argument : larger.arguments) {
      for (Number& side : argument.imageSize) side.plus += growsLoops && remainder > 0 ? 23 : 0;
    }
    for (size_t k = 0; k < guess.knobs.size(); ++k) {
      if (!isSizeKnob(space, guess, k)) continue;
      const InputUse& use = space.use.knobs[k].use;
      Number& size = *larger.knobs[k];
      // A pitch grows more than the bound of its row does.
      if (use.multiplies.any() && !use.bounds.any()) {
        size = size.scaled(4);
      } else if (use.bounds.byWorkItem() || (use.bounds.loop && growsLoops)) {
        const double tile = std::max(
            use.tile, space.prepared.waits && use.bounds.loop ? static_cast<double>(range.local[0]) : 0);
        size = {std::max(3 * size.valueIn(range), 3 * tile) -
                remainder * static_cast<double>(1 + 2 * (k % 3))};
      }
    }
  }
  // A tree over a group needs a power of two.
  for (const double groups : {2.0, 1.0}) {
    if (!space.prepared.waits) break;
    Guess& whole = guesses.emplace_back(guess);
    for (size_t k = 0; k < guess.knobs.size(); ++k) {
      const double size = groups * static_cast<double>(range.local[0]);
      if (isSizeKnob(space, guess, k) && guess.knobs[k]->valueIn(range) < size) whole.knobs[k] = Number{size};
    }
  }
  return guesses;
}

std::optional<Guess> withDistinctSize(const SearchSpace& space, Guess guess, size_t knob) {
  if (!isSizeKnob(space, guess, knob)) return std::nullopt;
  const NDRange range = space.rangeOf(guess);
  const double value = guess.knobs[knob]->valueIn(range);
  const auto isEqual = [&](const std::optional<Number>& other) {
    return other && other->valueIn(range) == value;
  };
  if (value > 1 &&
      std::none_of(guess.knobs.begin(), guess.knobs.begin() + static_cast<ptrdiff_t>(knob), isEqual))
    return std::nullopt;
  // A bound on an id then leaves a remainder.
  const auto change = static_cast<double>(2 + knob % 5);
  const bool falls = space.use.knobs[knob].use.bounds.byWorkItem() && value > 2 * change;
  guess.knobs[knob]->plus += falls ? -change : change;
  return guess;
}

std::optional<Guess> withNegativeSize(const SearchSpace& space, Guess guess, size_t knob) {
  const Knob& own = space.use.knobs[knob];
  if (isFloat(own.type) || !(own.use.steers || own.use.divides)) return std::nullopt;
  guess.knobs[knob] =
      Number{isSignedInt(own.type) ? -3 : std::ldexp(1.125, static_cast<int>(bitsOf(own.type)) - 1)};
  return guess;
}

std::optional<Guess> withNullBuffer(const SearchSpace& space, Guess guess, size_t parameter) {
  const ir::Parameter& own = space.parameters[parameter];
  if (!space.use.parameters[parameter].isTestedForNull || own.kind != ir::ParameterKind::Buffer ||
      own.space == ir::Space::Local)
    return std::nullopt;
  guess.arguments[parameter].isNull = true;
  return guess;
}

std::vector<Guess> withWideData(const SearchSpace& space, const Guess& guess) {
  Content anyBits{Content::Mode::Bits, -100, 100};
  std::vector guesses(2, withData(space, guess, false, [&](size_t) { return anyBits; }));
  // What a loop only compares, as for a maximum, looks like its bound and may be data.
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    const ParameterUse& use = space.use.parameters[i];
    if (use.read && !use.contents.indexes && !use.contents.divides)
      guesses.front().arguments[i].content = anyBits;
  }
  // Room for sums, for a product, and for sums of products.
  for (const double share : {0.85, 0.48, 0.36}) {
    guesses.push_back(withData(space, guess, false, [&](size_t i) {
      const std::vector<ir::Field>& fields = space.parameters[i].layout.fields;
      if (fields.empty() || holdsFloats(space, guess, i) || bitsOf(fields.front().scalar) < 32)
        return anyBits;
      const double most = std::ldexp(1, static_cast<int>(share * bitsOf(fields.front().scalar)));
      return Content{Content::Mode::Range, -most, most};
    }));
  }
  for (Guess& each : guesses) {
    for (size_t i = 0; i < space.parameters.size(); ++i) {
      if (space.parameters[i].kind == ir::ParameterKind::Image)
        each.arguments[i].imageFormat = pickFormat(space, i, 1);
    }
  }
  return guesses;
}

std::vector<Guess> withTies(const SearchSpace& space, const Guess& guess) {
  return {withData(space, guess, true,
                   [](size_t) {
                     return Content{Content::Mode::Whole, -2, 2};
                   }),
          withData(space, guess, true, [](size_t) {
            return Content{Content::Mode::Whole, 1, 3};
          })};
}

std::vector<Guess> withEdgeValues(const SearchSpace& space, const Guess& guess, unsigned round) {
  std::vector<Guess> guesses;
  for (const EdgeScope scope : {EdgeScope::Everything, EdgeScope::AllButSizes, EdgeScope::Floats})
    guesses.push_back(withEdgesIn(space, guess, scope, round));
  return guesses;
}

}  // namespace clv::search
