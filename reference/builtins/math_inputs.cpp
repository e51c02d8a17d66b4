#include "reference/builtins/math_inputs.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "reference/builtins/math_image.h"

namespace clv::builtins::math {
namespace {

constexpr double kLeastInt = -0x1p31;

// The fewer the parameters, the more values each can take in every combination.
std::vector<double> edgeValues(Scalar type, size_t arity) {
  if (!isFloat(type))
    return {0, 1, -1, 2, -2, 3, -3, 127, -128, kGreatestInt, kGreatestInt - 1, kLeastInt, kLeastInt + 1};
  const Format format = formatOf(type);
  if (arity == 3)
    return {kNan, 0.0, -0.0, 1, -1, kInfinity, -kInfinity, leastSubnormal(format), greatestFinite(format)};
  std::vector<double> values{kNan};
  for (double value :
       {0.0, 0.5, 1.0, 2.0, 3.0, 2.5, kInfinity, leastSubnormal(format),
        leastNormal(format) - leastSubnormal(format), leastNormal(format), greatestFinite(format)}) {
    values.insert(values.end(), {value, -value});
  }
  return values;
}

}  // namespace

Inputs::Inputs(const Signature& signature) : format_(formatOf(signature.parameters[0].scalar)) {
  for (const ValueType& parameter : signature.parameters) types_.push_back(parameter.scalar);
}

void Inputs::add(double x, double y, double z) {
  const std::array values{x, y, z};
  InputRow& row = rows_.emplace_back();
  for (size_t i = 0; i < types_.size(); ++i) {
    row.push_back(isFloat(types_[i])
                      ? encode(format_, values[i])
                      : static_cast<int64_t>(std::clamp(values[i], kLeastInt, kGreatestInt)) & maskOf(32));
  }
}

void Inputs::addEdgeCases() {
  std::array<std::vector<double>, 3> values{{{0}, {0}, {0}}};
  for (size_t i = 0; i < types_.size(); ++i) values[i] = edgeValues(types_[i], types_.size());
  for (double x : values[0]) {
    for (double y : values[1]) {
      for (double z : values[2]) add(x, y, z);
    }
  }
  const uint64_t infinity = encode(format_, kInfinity);
  for (size_t i = 0; i < types_.size(); ++i) {
    if (!isFloat(types_[i])) continue;
    for (uint64_t nan : {infinity + 1, maskOf(format_.bits)}) {  // signalling; negative, with a payload
      add(1, 1, 1);
      rows_.back()[i] = nan;
    }
  }
}

void Inputs::addAround(std::initializer_list<double> values, double y) {
  for (double value : values) {
    for (int floats = -2; floats <= 2; ++floats) {
      add(step(value, floats), y);
      add(-step(value, floats), y);
    }
  }
}

void Inputs::addSweep(double from, double to, int count) {
  const double width = (to - from) / count;
  for (int i = 0; i < count; ++i) add(uniform(from + i * width, from + (i + 1) * width));
}

void Inputs::addApproach(double centre) {
  addAround({centre});
  for (int exponent = -format_.precision; exponent < 0; ++exponent) {
    for (double side : {-1, 1}) {
      const double value = centre * (1 + side * magnitude(exponent, exponent));
      add(value);
      add(-value);
    }
  }
}

void Inputs::addAnyMagnitude(int count) {
  for (int i = 0; i < count; ++i) {
    // Most formulas change between the magnitudes at which 1 + x loses x and at which it loses 1.
    const double value =
        i % 2 == 0 ? anyMagnitude() : magnitude(-format_.precision - 2, format_.precision + 2);
    add(i % 4 < 2 ? value : -value);
  }
  // At the top of a binade an intermediate result may already have the next one's wider ulp.
  for (int exponent = -3; exponent <= 8; ++exponent) {
    for (int gap = -10; gap <= -3; ++gap) {
      const double value = powerOfTwo(exponent) * (1 - magnitude(gap, gap));
      add(sign() * value);
    }
  }
}

double Inputs::step(double value, int floats) const {
  double result = roundTo(format_, value);
  for (int i = 0; i < std::abs(floats); ++i) result = neighbour(format_, result, floats * kInfinity);
  return result;
}

// SplitMix64: the standard library's distributions differ between implementations.
double Inputs::uniform(double from, double to) {
  uint64_t bits = state_ += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  bits ^= bits >> 31;
  return from + (to - from) * (static_cast<double>(bits >> 11) * 0x1p-53);
}

int Inputs::whole(int from, int to) {
  return std::min(static_cast<int>(std::floor(uniform(from, to + 1.0))), to);
}

double Inputs::magnitude(int fromExponent, int toExponent) {
  const int exponent = whole(fromExponent, toExponent);
  return roundTo(format_, std::ldexp(uniform(1, 2), exponent), Rounding::TowardZero);
}

double Inputs::anyMagnitude() { return magnitude(format_.emin - format_.precision + 1, format_.emax); }

}  // namespace clv::builtins::math
