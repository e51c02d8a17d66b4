#include "reference/search/builtin_inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "reference/builtins/builtin.h"
#include "reference/numeric/format.h"
#include "reference/search/random.h"

namespace clv::search {
namespace {

using Column = std::vector<uint64_t>;

// Rows move about in blocks that vectors of every width divide, so that some vectors hold only ordinary
// values or consecutive hard cases, while others mix all kinds.
constexpr size_t kBlock = 48;
constexpr size_t kRowMultiple = 192;  // whole blocks, and whole work-groups of 64
constexpr size_t kMostCrossedRows = 1800;
constexpr size_t kLeadingRows = 2 * kRowMultiple, kRandomRows = 576, kOrdinaryRows = 384;

class Draws {
 public:
  explicit Draws(uint64_t seed) : seed_(seed) {}

  uint64_t bits() { return mixBits(seed_, drawn_++); }
  uint64_t below(uint64_t limit) { return bits() % limit; }
  int between(int lo, int hi) { return lo + static_cast<int>(below(hi - lo + 1)); }
  double fraction() { return std::ldexp(static_cast<double>(bits() >> 11), -53); }
  double sign() { return below(2) == 0 ? 1 : -1; }

  void shuffle(std::span<size_t> items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  uint64_t seed_;
  uint64_t drawn_ = 0;
};

// The most telling come first, for builtins with too many parameters to cross them all.
Column specialValues(Scalar type) {
  const unsigned bits = bitsOf(type);
  const uint64_t mask = maskOf(bits), sign = uint64_t{1} << (bits - 1);
  if (!isFloat(type)) {
    Column values{0, 1, mask, sign, sign - 1, 2, mask - 1, sign + 1, 3, mask - 2, bits - 1, bits, bits + 1};
    values.insert(values.end(),
                  {maskOf(bits / 2), maskOf(bits / 2) + 1, ~maskOf(bits / 2), mask / 3, ~(mask / 3)});
    for (uint64_t& value : values) value &= mask;
    return values;
  }
  const Format format = formatOf(type);
  const auto of = [&](double value) { return encode(format, value); };
  const uint64_t one = of(1), infinity = of(HUGE_VAL), leastNormal = of(std::ldexp(1.0, format.emin));
  const uint64_t firstEven = of(std::ldexp(1.0, format.precision));
  Column values{of(NAN)};
  for (const uint64_t magnitude : {uint64_t{0}, infinity, one, infinity - 1, uint64_t{1}, leastNormal,
                                   of(0.5), of(2), of(3), leastNormal - 1, one - 1, one + 1, of(1.5), of(2.5),
                                   of(0.25), of(0.5) - 1, firstEven, firstEven - 1}) {
    values.insert(values.end(), {magnitude, magnitude | sign});
  }
  return values;
}

size_t binadesOf(Scalar type) {
  if (!isFloat(type)) return bitsOf(type);
  const Format format = formatOf(type);
  return format.emax - format.emin + format.precision;
}

// Even numbers give a positive value in the binade `number / 2`, and odd ones a negative value.
uint64_t inBinade(Scalar type, size_t number, Draws& random) {
  const auto binade = static_cast<int>(number / 2);
  const bool negative = number % 2 != 0;
  if (!isFloat(type)) {
    const uint64_t magnitude = (uint64_t{1} << binade) | (random.bits() & maskOf(binade));
    return (negative ? -magnitude : magnitude) & maskOf(bitsOf(type));
  }
  const int fraction = std::min(binade, formatOf(type).precision - 1);  // a subnormal has fewer bits
  const uint64_t magnitude =
      uint64_t{1U + binade - fraction} << fraction | (random.bits() & maskOf(fraction));
  return negative ? magnitude | uint64_t{1} << (bitsOf(type) - 1) : magnitude;
}

uint64_t ordinaryValue(Scalar type, Draws& random) {
  if (!isFloat(type)) {
    return static_cast<uint64_t>(random.between(isSignedInt(type) ? -40 : 0, 70)) & maskOf(bitsOf(type));
  }
  const double magnitude = random.fraction();
  const int scale = std::max(random.between(-2, 6), 0);
  const double sign = random.below(3) == 0 ? -1 : 1;
  return encode(formatOf(type), sign * std::ldexp(magnitude, scale));
}

// At or next to a value with few bits set: ties of every rounding, carries, and the limits of other types.
uint64_t nearFewBits(Scalar type, Draws& random) {
  const int top = random.between(0, isFloat(type) ? std::min(formatOf(type).emax, 65) : bitsOf(type) - 1);
  const int low = top - random.between(0, isFloat(type) ? formatOf(type).precision - 1 : top);
  const int odd = random.between(-3, 3);
  const double sign = random.sign();
  const int nudge = random.between(-1, 1);
  if (isFloat(type)) {
    const uint64_t bits = encode(formatOf(type), sign * (std::ldexp(1.0, top) + std::ldexp(odd, low)));
    return (bits + nudge) & maskOf(bitsOf(type));
  }
  const uint64_t magnitude = (uint64_t{1} << top) + (static_cast<uint64_t>(odd) << low) + nudge;
  return (sign < 0 ? -magnitude : magnitude) & maskOf(bitsOf(type));
}

uint64_t randomValue(Scalar type, Draws& random) {
  switch (random.below(4)) {
    case 0: return ordinaryValue(type, random);
    case 1: return nearFewBits(type, random);
    default: return random.bits() & maskOf(bitsOf(type));
  }
}

struct Overload {
  std::vector<Scalar> types;
  std::vector<builtins::InputRow> hardRows;
};

Overload findOverload(const Content& content, Scalar type) {
  Overload overload;
  std::vector<ValueType> parameters = content.parameterTypes;
  if (content.builtin.empty()) {
    if (parameters.empty()) parameters.assign(std::max(content.parameter + 1, 2U), {type});
  } else {
    const builtins::Builtin* builtin = builtins::findBuiltin(content.builtin);
    if (builtin == nullptr)
      throw std::invalid_argument(fmt::format("there is no builtin {}", content.builtin));
    const auto signatures = builtin->signatures();
    const auto found = std::find_if(signatures.begin(), signatures.end(), [&](const auto& signature) {
      if (!parameters.empty()) return signature.parameters == parameters;
      return content.parameter < signature.parameters.size() &&
             signature.parameters[content.parameter].scalar == type;
    });
    if (found == signatures.end()) {
      throw std::invalid_argument(fmt::format("{} has no such overload with parameter {} of type {}",
                                              content.builtin, content.parameter, nameOf(type)));
    }
    parameters = found->parameters;
    if (builtin->hardInputs) overload.hardRows = builtin->hardInputs(*found);
  }
  if (content.parameter >= parameters.size() ||
      bitsOf(parameters[content.parameter].scalar) != bitsOf(type)) {
    throw std::invalid_argument(fmt::format("parameter {} of the test inputs does not fit a buffer of {}",
                                            content.parameter, nameOf(type)));
  }
  for (const ValueType parameter : parameters) overload.types.push_back(parameter.scalar);
  return overload;
}

// Builds one parameter's column. The number and the order of the rows depend on the overload alone.
class ColumnBuilder {
 public:
  ColumnBuilder(const Overload& overload, unsigned parameter, uint64_t seed)
      : overload_(overload),
        parameter_(parameter),
        type_(overload.types[parameter]),
        order_(seed),
        values_(mixBits(seed, ~uint64_t{parameter})) {}

  Column build() {
    addCrossedSpecials(kMostCrossedRows);
    addBinades();
    for (size_t i = 0; i < kRandomRows; ++i) rows_.push_back(randomValue(type_, values_));
    padTo(kBlock);
    shuffleRuns(1);
    for (const builtins::InputRow& row : overload_.hardRows) rows_.push_back(row.at(parameter_));
    for (size_t i = 0; i < kOrdinaryRows; ++i) rows_.push_back(ordinaryValue(type_, values_));
    padTo(kRowMultiple);
    shuffleRuns(kBlock);
    const Column rest = std::exchange(rows_, {});
    addLeadingRows();
    rows_.insert(rows_.end(), rest.begin(), rest.end());
    return std::move(rows_);
  }

 private:
  // A vector case takes only the start of a column, which must not miss the most telling values by chance.
  void addLeadingRows() {
    addCrossedSpecials(kLeadingRows - 1);
    const std::vector<builtins::InputRow>& hard = overload_.hardRows;
    const size_t taken = std::min(hard.size(), kLeadingRows - rows_.size());
    for (size_t i = 0; i < taken; ++i) rows_.push_back(hard[i * hard.size() / taken].at(parameter_));
    padTo(kLeadingRows);
    shuffleRuns(1);
  }

  void addCrossedSpecials(double mostRows) {
    const double share = std::pow(mostRows, 1.0 / static_cast<double>(overload_.types.size()));
    size_t combinations = 1, stride = 1;
    Column own;
    for (size_t parameter = 0; parameter < overload_.types.size(); ++parameter) {
      Column values = specialValues(overload_.types[parameter]);
      values.resize(std::min(values.size(), static_cast<size_t>(share)));
      if (parameter == parameter_) {
        own = values;
        stride = combinations;
      }
      combinations *= values.size();
    }
    for (size_t row = 0; row < combinations; ++row) rows_.push_back(own[row / stride % own.size()]);
  }

  // The first parameter climbs through its binades. The others follow it closely, stay ordinary, or roam.
  void addBinades() {
    const Scalar first = overload_.types[0];
    if (bitsOf(first) == 8 && overload_.types.size() == 1) {
      for (uint64_t value = 0; value < 256; ++value) rows_.push_back(value);
      return;
    }
    const size_t count = 2 * binadesOf(first), ownCount = 2 * binadesOf(type_);
    for (size_t number = 0; number < count; ++number) {
      const uint64_t choice = parameter_ == 0 ? 0 : values_.below(3);
      size_t own = number;
      if (parameter_ != 0) own = choice == 0 && type_ == first ? number + values_.below(8) : values_.bits();
      rows_.push_back(choice == 1 ? ordinaryValue(type_, values_) : inBinade(type_, own % ownCount, values_));
    }
  }

  void padTo(size_t multiple) {
    while (rows_.size() % multiple != 0) rows_.push_back(randomValue(type_, values_));
  }

  void shuffleRuns(size_t length) {
    std::vector<size_t> runs(rows_.size() / length);
    std::iota(runs.begin(), runs.end(), 0);
    order_.shuffle(runs);
    Column shuffled(rows_.size());
    for (size_t i = 0; i < rows_.size(); ++i) shuffled[i] = rows_[runs[i / length] * length + i % length];
    rows_ = std::move(shuffled);
  }

  const Overload& overload_;
  unsigned parameter_;
  Scalar type_;
  Draws order_;  // the same stream for every parameter
  Draws values_;
  Column rows_;
};

}  // namespace

std::vector<uint64_t> builtinInputs(const Content& content, Scalar type, uint64_t seed) {
  const Overload overload = findOverload(content, type);
  return ColumnBuilder(overload, content.parameter, seed).build();
}

size_t builtinInputCount(const Content& content, Scalar type) {
  return builtinInputs(content, type, 0).size();
}

}  // namespace clv::search
