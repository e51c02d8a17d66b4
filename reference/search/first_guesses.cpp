#include "reference/search/first_guesses.h"

#include <algorithm>
#include <bit>

namespace clv::search {
namespace {

using Basis = Number::Basis;
using Mode = Content::Mode;

enum class Sizes : uint8_t {
  Ragged,  // distinct, and bounds a little short of the range
  Tidy,    // bounds and pitches equal to the range, and no offsets
  Spread,  // pitches with no common factor
  Bytes,   // pitches in bytes
  Tiles,   // as Tidy, and each loop goes over two groups' worth
  Equal,   // one value for all
  Ones,
};
enum class Shape : uint8_t { Usual, Tiled, Rows, Large, OneGroup, Line, Singles, OneItem };

constexpr std::array<double, 12> kPrimes{3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41};

uint8_t activeDimensions(const KernelUse& use) {
  return use.ids.globalIds | use.ids.localIds | use.ids.groupIds;
}

void setRange(const SearchSpace& space, Shape shape, Guess& guess) {
  const KernelUse& use = space.use;
  uint8_t active = activeDimensions(use);
  if (active == 0 && use.cooperates) active = 1;
  guess.dimensions = std::max<unsigned>(1, std::bit_width<unsigned>(active | use.dimensions));
  guess.local = guess.groups = {1, 1, 1};
  if (shape == Shape::OneItem) return;
  if (shape == Shape::Line) active &= -active;

  // A group for each row: it reaches only along the dimensions whose local id the kernel asks for.
  const uint8_t inGroup = shape == Shape::Rows ? use.ids.localIds : active;
  const int count = std::popcount(inGroup);
  uint64_t side = count == 1 ? 64 : count == 2 ? 8 : 4;
  if (shape == Shape::Large) side *= count == 1 ? 4 : 2;
  for (unsigned d = 0; d < 3; ++d) {
    if ((active >> d & 1) == 0) continue;
    const auto asks = [&](uint8_t mask) { return (mask >> d & 1) != 0; };
    const bool onlyGroupId = asks(use.ids.groupIds) && !asks(use.ids.globalIds | use.ids.localIds);
    const bool onlyLocalId = asks(use.ids.localIds) && !asks(use.ids.globalIds | use.ids.groupIds);
    guess.local[d] = onlyGroupId || shape == Shape::Singles || !asks(inGroup) ? 1 : side;
    if (shape == Shape::Tiled && asks(use.ids.localIds) && use.tile[d] != 0) guess.local[d] = use.tile[d];
    if (space.request.kernel.requiredGroupSize) guess.local[d] = (*space.request.kernel.requiredGroupSize)[d];
    if (onlyLocalId || shape == Shape::OneGroup) continue;
    guess.groups[d] =
        std::max<uint64_t>(2, (onlyGroupId && use.ids.localIds == 0 ? side : 2 * side) / guess.local[d]);
    if ((onlyGroupId || !asks(inGroup)) && (use.ids.localIds | use.ids.globalIds) != 0) guess.groups[d] = 3;
  }
}

// How far a value that varies in this way goes.
Number extentOf(const Variation& variation) {
  const uint8_t global = variation.globalIds | (variation.localIds & variation.groupIds);
  if (global != 0) return {0, 1, Basis::Global, global};
  if (variation.localIds != 0) return {0, variation.loop ? 2.0 : 1.0, Basis::Local, variation.localIds};
  return {0, 1, Basis::Groups, variation.groupIds};
}

Number pitchFor(const KernelUse& use, const InputUse& input) {
  const uint8_t active = activeDimensions(use);
  const uint8_t own = input.multiplies.globalIds | input.multiplies.groupIds | input.multiplies.localIds;
  const uint8_t others = active & ~own;
  return others != 0 ? Number{0, 1, Basis::Global, static_cast<uint8_t>(others & -others)} : Number{16};
}

Number sizeFor(const KernelUse& use, const InputUse& input, Sizes sizes, size_t position) {
  const double prime = kPrimes[position % kPrimes.size()];
  const bool isPitch = input.multiplies.any() && input.indexes;
  const bool isOffset = input.indexes && !isPitch && !input.divides && !input.bounds.any();
  if (sizes == Sizes::Ones) return {isOffset ? 0.0 : 1.0};
  if (sizes == Sizes::Equal) return {16};
  const bool distinct = sizes == Sizes::Ragged || sizes == Sizes::Spread;
  if (sizes == Sizes::Tiles && input.bounds.loop) return {0, 2, Basis::Local, 1};
  if (input.bounds.byWorkItem()) {
    Number extent = extentOf(input.bounds);
    // A bound that is also a pitch would square the memory if it spanned several dimensions.
    if (isPitch) extent.dimensions &= -extent.dimensions;
    if (sizes == Sizes::Ragged) extent.plus = -1.0 - static_cast<double>(position % 3);
    return extent;
  }
  if (isPitch) {
    Number pitch = pitchFor(use, input);
    if (sizes == Sizes::Bytes && !input.bounds.any()) return pitch.scaled(16);
    if (sizes == Sizes::Ragged && !input.bounds.any()) pitch.plus += static_cast<double>(position % 4);
    if (sizes == Sizes::Spread) pitch.plus += prime;
    return pitch;
  }
  if (isOffset) return {distinct ? 1.0 + static_cast<double>(position % 3) : 0};
  if (input.tile > 0 && input.bounds.loop) return {2 * input.tile + (distinct ? 1 : 0)};
  if (input.divides) return {sizes == Sizes::Ragged ? 12.0 + static_cast<double>(position % 4) : 16};
  return {distinct ? 4.0 + static_cast<double>(position % 4) : 8};
}

Content usualContent(const SearchSpace& space, const Guess& guess, size_t index, bool positive) {
  const ParameterUse& use = space.use.parameters[index];
  // Far from anything that a kernel computes, so that a missing store shows.
  if (!use.read) return {Mode::Bits, -60000, -50000};
  const bool floats = holdsFloats(space, guess, index);
  if (use.contents.indexes || (!floats && use.contents.isSize()))
    return {floats && positive ? Mode::Whole : Mode::Range, use.contents.divides ? 1.0 : 0.0,
            positive ? 3.0 : 15.0};
  if (floats && space.parameters[index].kind == ir::ParameterKind::Value) return {Mode::Range, 0.5, 2.5};
  if (floats) return {Mode::Range, positive ? 0.25 : -4, 4};
  const std::vector<ir::Field>& fields = space.parameters[index].layout.fields;
  const Scalar first = fields.empty() ? Scalar::U32 : fields.front().scalar;
  if (positive) return {Mode::Range, 1, 20};
  if (isSignedInt(first)) return {Mode::Range, -100, 100};
  return {Mode::Range, 0, first == Scalar::U8 ? 255.0 : 1000.0};
}

Guess guessOf(const SearchSpace& space, Sizes sizes, Shape shape, bool positive) {
  Guess guess;
  setRange(space, shape, guess);
  guess.arguments.resize(space.parameters.size());
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    ArgumentGuess& argument = guess.arguments[i];
    if (space.parameters[i].kind == ir::ParameterKind::Image) {
      argument.imageFormat = pickFormat(space, i, space.use.parameters[i].colour == Scalar::F16 ? 2 : 4);
      for (uint8_t d = 0; d < 3; ++d) {
        const bool spanned = (activeDimensions(space.use) >> d & 1) != 0 && shape != Shape::OneItem;
        argument.imageSize[d] =
            spanned ? Number{0, 1, Basis::Global, static_cast<uint8_t>(1U << d)} : Number{16};
        if (sizes == Sizes::Spread || sizes == Sizes::Bytes)
          argument.imageSize[d] = argument.imageSize[d].scaled(4);
      }
    }
    argument.content = usualContent(space, guess, i, positive);
  }
  size_t data = 0, position = 0;
  for (const Knob& knob : space.use.knobs) {
    std::optional<Number> number;
    if (!isFloat(knob.type)) {
      number = knob.use.isSize() ? sizeFor(space.use, knob.use, sizes, position++)
                                 : Number{sizes == Sizes::Ones ? 1 : kPrimes[data++ % kPrimes.size()]};
    } else if (knob.use.indexes && positive) {
      number = Number{1};
    }
    guess.knobs.push_back(number);
  }
  return guess;
}

}  // namespace

ImageFormat pickFormat(const SearchSpace& space, size_t parameter, unsigned channelBytes) {
  const std::vector<ImageFormat> formats = space.imageFormatsFor(parameter);
  const auto merit = [&](const ImageFormat& format) {
    return std::tuple(format.order == ChannelOrder::RGBA, bytesOf(format.scalar()) == channelBytes,
                      format.type == ChannelType::UnormInt8);
  };
  const auto best =
      std::max_element(formats.begin(), formats.end(), [&](auto& a, auto& b) { return merit(a) < merit(b); });
  return best == formats.end() ? ImageFormat{} : *best;
}

bool holdsFloats(const SearchSpace& space, const Guess& guess, size_t parameter) {
  if (space.parameters[parameter].kind == ir::ParameterKind::Image)
    return isFloat(guess.arguments[parameter].imageFormat.scalar());
  const std::vector<ir::Field>& fields = space.parameters[parameter].layout.fields;
  return std::any_of(fields.begin(), fields.end(),
                     [](const ir::Field& field) { return isFloat(field.scalar); });
}

void setUsualRange(const SearchSpace& space, Guess& guess) { setRange(space, Shape::Usual, guess); }

std::vector<Guess> firstGuesses(const SearchSpace& space) {
  using enum Sizes;
  using enum Shape;
  std::vector guesses{guessOf(space, Ragged, Usual, false), guessOf(space, Tidy, Usual, true),
                      guessOf(space, Spread, Usual, true),  guessOf(space, Bytes, Usual, true),
                      guessOf(space, Tidy, OneGroup, true), guessOf(space, Tidy, Large, true),
                      guessOf(space, Ones, Usual, true),    guessOf(space, Equal, Usual, true),
                      guessOf(space, Tidy, Line, true),     guessOf(space, Tidy, Singles, true),
                      guessOf(space, Tidy, OneItem, false), guessOf(space, Equal, OneItem, true),
                      guessOf(space, Ones, OneItem, true)};
  if (space.prepared.waits) guesses.insert(guesses.begin() + 2, guessOf(space, Tiles, Usual, true));
  if (space.use.ids.localIds != 0) guesses.insert(guesses.begin() + 2, guessOf(space, Tidy, Rows, true));
  // The group that the source was written for.
  if (Guess tiled = guessOf(space, Ragged, Tiled, false); tiled.local != guesses.front().local)
    guesses.insert(guesses.begin(), {std::move(tiled), guessOf(space, Tidy, Tiled, true)});
  return guesses;
}

}  // namespace clv::search
