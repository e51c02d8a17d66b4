// Calls float builtins by name, and works out with MPFR alone what they should allow.
#pragma once

#include <gtest/gtest.h>
#include <mpfr.h>

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "reference/builtins/builtin.h"
#include "reference/numeric/float_set.h"

namespace clv::builtins::math_test {

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr std::array kFloatTypes{Scalar::F16, Scalar::F32, Scalar::F64};

// Whether CLVERDICT_EXHAUSTIVE asks for the slow sweeps.
bool exhaustive();

// One overload, with no scalar broadcast.
class Overload {
 public:
  // `width` is that of the first parameter. Throws if there is no such overload.
  Overload(std::string_view name, Scalar type, unsigned width = 1, const FloatMode& mode = {});

  const Signature& signature() const { return signature_; }
  std::vector<InputRow> hardInputs() const { return builtin_->hardInputs(signature_); }

  // Takes the lanes of each argument in turn; gives those of the result, then those of the second result.
  std::vector<Lane> operator()(const std::vector<Lane>& lanes) const;
  std::vector<Lane> at(const std::vector<double>& values) const;
  FloatSet allowedAt(const std::vector<double>& values, size_t lane = 0) const;
  std::vector<double> valuesOf(const InputRow& row) const;

 private:
  const Builtin* builtin_;
  Signature signature_;
  FloatMode mode_;
};

class Real {
 public:
  explicit Real(double value = 0, mpfr_prec_t precision = 64) {
    mpfr_init2(number, precision);
    mpfr_set_d(number, value, MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(number); }

  // After an operation that rounded toward zero: moves strictly between the neighbours of the result.
  void markInexact(int ternary);

  mpfr_t number;
};

// The floats within `ulps` of a number, or the nearest one for 0 ulps.
FloatSet withinUlps(Format format, const Real& exact, double ulps);

FloatSet setOf(std::initializer_list<double> values);
// As text, which compares the signs of zeros and shows well in a failure.
std::string show(const FloatSet& set);
std::string show(const std::vector<double>& values);

}  // namespace clv::builtins::math_test
