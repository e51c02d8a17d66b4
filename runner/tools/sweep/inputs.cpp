// Samples start with the builtin's hard inputs. Of the rest, half are hard inputs with new low bits, which
// may repeat. A quarter have middling magnitudes, and a quarter are any bits.
#include "runner/tools/sweep/inputs.h"

#include <algorithm>
#include <bit>

#include "reference/search/random.h"

namespace clv::sweep {
namespace {

constexpr uint64_t kSamples = 1 << 24, kDoubleSamples = 1 << 22;  // MPFR works out every double
constexpr uint64_t kLeastStrip = 64;

uint64_t anyBits(search::Random& random, unsigned bits) { return random.below(~uint64_t{0}) & maskOf(bits); }

// Between the magnitudes at which 1 + x loses x and at which it loses 1, where most formulas change.
uint64_t middling(search::Random& random, Scalar type) {
  if (!isFloat(type)) return (random.below(65) - 32) & maskOf(bitsOf(type));
  const Format format = formatOf(type);
  const int reach = random.percent(50) ? 4 : format.precision + 1;
  const uint64_t exponent = format.emax - reach + random.below(2 * reach + 1);
  const uint64_t signAndFraction = signBitOf(format.bits) | maskOf(format.precision - 1);
  return (anyBits(random, format.bits) & signAndFraction) | exponent << (format.precision - 1);
}

// With new low bits, from none to a whole significand.
uint64_t near(search::Random& random, Scalar type, uint64_t bits) {
  return bits ^ anyBits(random, random.below(isFloat(type) ? formatOf(type).precision : 4));
}

}  // namespace

Inputs::Inputs(const Subject& subject, uint64_t seed, uint64_t samples) : seed_(seed), count_(samples) {
  for (const ValueType& parameter : subject.signature().parameters) types_.push_back(parameter.scalar);
  const unsigned bits = bitsOf(subject.type().scalar);
  areExhaustive_ = types_.size() == 1 && bits < 64 && (samples == 0 || samples >= uint64_t{1} << bits);
  if (areExhaustive_) {
    count_ = uint64_t{1} << bits;
    return;
  }
  if (samples == 0) count_ = bits == 64 ? kDoubleSamples : kSamples;
  hard_ = subject.builtin().hardInputs(subject.signature());
}

Arguments Inputs::at(uint64_t index) const {
  if (areExhaustive_) return {index};
  Arguments arguments{};
  if (index < hard_.size()) {
    std::copy(hard_[index].begin(), hard_[index].end(), arguments.begin());
    return arguments;
  }
  search::Random random(search::mixBits(search::mixBits(seed_, 0), index));
  const builtins::InputRow& row = hard_[random.below(hard_.size())];
  const uint64_t kind = random.below(4);
  for (size_t i = 0; i < types_.size(); ++i) {
    arguments[i] = kind == 0   ? anyBits(random, bitsOf(types_[i]))
                   : kind == 1 ? middling(random, types_[i])
                               : near(random, types_[i], row[i]);
  }
  return arguments;
}

Chunks::Chunks(const Inputs& inputs, unsigned width, uint64_t mostValues)
    : inputs_(inputs.count()),
      width_(width),
      length_(std::max(std::min(mostValues, std::bit_ceil(inputs_)) / std::bit_ceil(width), kLeastStrip)),
      strips_((inputs_ + length_ - 1) / length_) {
  // The golden section sets unlike magnitudes side by side in a vector, where one lane may spoil another. It
  // also meets large errors early. Being odd, the stride reaches every strip.
  if (inputs.areExhaustive()) stride_ = static_cast<uint64_t>(static_cast<double>(strips_) * 0.381966) | 1;
}

Strip Chunks::stripOf(uint64_t batch, unsigned lane) const {
  const uint64_t turn = batch * width_ + lane, first = turn * stride_ % strips_ * length_;
  return {first, turn < strips_ ? std::min(length_, inputs_ - first) : 0};
}

uint64_t Chunks::batchOf(uint64_t input) const {
  uint64_t turn = 0;
  while (turn * stride_ % strips_ != input / length_) ++turn;
  return turn / width_;
}

}  // namespace clv::sweep
