// Builds the hard inputs of a float builtin. They depend on its signature alone.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "reference/builtins/builtin.h"

namespace clv::builtins::math {

class Inputs {
 public:
  explicit Inputs(const Signature& signature);

  Format format() const { return format_; }
  const std::vector<InputRow>& rows() const { return rows_; }

  // Rounds each value to its parameter's type, and drops those beyond the last parameter.
  void add(double x, double y = 0, double z = 0);
  // Zeros, infinities, NaNs and the ends of the ranges, in every combination.
  void addEdgeCases();
  // Each value of the first argument, with its two nearest neighbours on each side, in both signs.
  void addAround(std::initializer_list<double> values, double y = 0);
  // Values of the first argument spread evenly over a range.
  void addSweep(double from, double to, int count);
  // Values on both sides of `centre` and of its negative, at distances from an ulp up to about itself.
  void addApproach(double centre);
  // Values of both signs in every part of the format's range, and some just under the middling powers of two.
  void addAnyMagnitude(int count);

  // The value of the format that is nearest, moved up by a number of floats.
  double step(double value, int floats) const;
  double uniform(double from, double to);
  int whole(int from, int to);
  // Positive, with a binary exponent in the range.
  double magnitude(int fromExponent, int toExponent);
  double anyMagnitude();
  double sign() { return whole(0, 1) == 0 ? 1 : -1; }

 private:
  std::vector<Scalar> types_;
  Format format_;
  uint64_t state_ = 0;
  std::vector<InputRow> rows_;
};

}  // namespace clv::builtins::math
