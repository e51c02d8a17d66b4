#include "tests/reference/builtins/math_support.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

namespace clv::builtins::math_test {

bool exhaustive() {
  const char* setting = std::getenv("CLVERDICT_EXHAUSTIVE");
  return setting != nullptr && std::string_view(setting) == "1";
}

Overload::Overload(std::string_view name, Scalar type, unsigned width, const FloatMode& mode)
    : builtin_(findBuiltin(name)), mode_(mode) {
  for (const Signature& signature : builtin_ != nullptr ? builtin_->signatures() : std::vector<Signature>{}) {
    const auto& parameters = signature.parameters;
    if (parameters[0].scalar == type && std::all_of(parameters.begin(), parameters.end(),
                                                    [&](ValueType one) { return one.lanes == width; })) {
      signature_ = signature;
      return;
    }
  }
  throw std::invalid_argument(fmt::format("no {} for {} lanes of {}", name, width, nameOf(type)));
}

std::vector<Lane> Overload::operator()(const std::vector<Lane>& lanes) const {
  const size_t width = signature_.parameters[0].lanes, arity = signature_.parameters.size();
  if (lanes.size() != width * arity) throw std::invalid_argument("wrong number of lanes");
  const Lane* arguments[3] = {};
  for (size_t i = 0; i < arity; ++i) arguments[i] = &lanes[i * width];
  std::vector<Lane> results(signature_.result.lanes * (signature_.secondResult ? 2 : 1));
  builtin_->evaluate({signature_,
                      mode_,
                      {arguments, arity},
                      results.data(),
                      signature_.secondResult ? &results[signature_.result.lanes] : nullptr});
  return results;
}

std::vector<Lane> Overload::at(const std::vector<double>& values) const {
  std::vector<Lane> lanes(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const Scalar type = signature_.parameters.at(i / signature_.parameters[0].lanes).scalar;
    lanes[i].bits = isFloat(type) ? encode(formatOf(type), values[i])
                                  : static_cast<int64_t>(values[i]) & maskOf(bitsOf(type));
  }
  return (*this)(lanes);
}

FloatSet Overload::allowedAt(const std::vector<double>& values, size_t lane) const {
  return floatsOf(formatOf(signature_.result.scalar), at(values).at(lane));
}

std::vector<double> Overload::valuesOf(const InputRow& row) const {
  std::vector<double> values(row.size());
  for (size_t i = 0; i < row.size(); ++i) {
    const Scalar type = signature_.parameters[i].scalar;
    values[i] = isFloat(type) ? decode(formatOf(type), row[i]) : static_cast<double>(signExtend(row[i], 32));
  }
  return values;
}

void Real::markInexact(int ternary) {
  if (ternary == 0) return;
  mpfr_prec_round(number, mpfr_get_prec(number) + 1, MPFR_RNDZ);
  (ternary < 0 ? mpfr_nextabove : mpfr_nextbelow)(number);
}

namespace {

double nearest(Format format, const Real& exact) {
  if (format == kF64) return mpfr_get_d(exact.number, MPFR_RNDN);
  // Of the two doubles around a number, the odd one is no tie of a narrower format.
  const double inner = mpfr_get_d(exact.number, MPFR_RNDZ), outer = mpfr_get_d(exact.number, MPFR_RNDA);
  return roundTo(format, (std::bit_cast<uint64_t>(inner) & 1) != 0 ? inner : outer);
}

// The upper end of the bound around a magnitude, or around its negative.
double upperEnd(Format format, const Real& exact, bool negate, const Real& error) {
  Real end(0, 128);
  (negate ? mpfr_sub : mpfr_add)(end.number, error.number, exact.number, MPFR_RNDD);
  if (mpfr_cmp_si_2exp(end.number, 1, format.emax + 1) >= 0) return kInf;
  return roundTo(format, mpfr_get_d(end.number, MPFR_RNDD), Rounding::Down);
}

}  // namespace

FloatSet withinUlps(Format format, const Real& exact, double ulps) {
  if (ulps == 0 || !mpfr_number_p(exact.number)) return FloatSet::of(nearest(format, exact));
  long binade = format.emin;
  if (!mpfr_zero_p(exact.number)) {
    const bool powerOfTwo = mpfr_min_prec(exact.number) == 1;
    binade = std::clamp<long>(mpfr_get_exp(exact.number) - (powerOfTwo ? 2 : 1), format.emin, format.emax);
  }
  Real error(ulps);
  mpfr_mul_2si(error.number, error.number, binade - format.precision + 1, MPFR_RNDN);
  return FloatSet::between(format, -upperEnd(format, exact, true, error),
                           upperEnd(format, exact, false, error));
}

FloatSet setOf(std::initializer_list<double> values) {
  FloatSet set;
  for (double value : values) set.add(value);
  return set;
}

std::string show(const FloatSet& set) {
  return (set.hasInterval() ? fmt::format("[{:a}, {:a}]", set.lo, set.hi) : "") +
         (set.positiveZero ? " +0" : "") + (set.negativeZero ? " -0" : "") + (set.nan ? " NaN" : "");
}

std::string show(const std::vector<double>& values) {
  std::string text;
  for (double value : values) text += fmt::format(" {:a}", value);
  return text;
}

}  // namespace clv::builtins::math_test
