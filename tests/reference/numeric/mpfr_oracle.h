// IEEE arithmetic by MPFR, sharing no code with the reference.
#pragma once

#include <mpfr.h>

#include "reference/numeric/float_ops.h"

namespace clv::test {

class Big {
 public:
  explicit Big(double number, int precision = 53) {
    mpfr_init2(value_, precision);
    mpfr_set_d(value_, number, MPFR_RNDN);
  }
  ~Big() { mpfr_clear(value_); }
  Big(const Big&) = delete;
  Big& operator=(const Big&) = delete;

  mpfr_ptr get() { return value_; }

 private:
  mpfr_t value_;
};

constexpr mpfr_rnd_t mpfrRounding(Rounding rounding) {
  if (rounding == Rounding::NearestEven) return MPFR_RNDN;
  return rounding == Rounding::TowardZero ? MPFR_RNDZ : rounding == Rounding::Up ? MPFR_RNDU : MPFR_RNDD;
}

// What `compute(result, rounding)` gives in `format`, with its overflow and its subnormals.
template <typename Compute>
double inFormat(Format format, Rounding rounding, Compute compute) {
  Big result(0, format.precision);
  const mpfr_rnd_t mode = mpfrRounding(rounding);
  const int direction = compute(result.get(), mode);
  const mpfr_exp_t emin = mpfr_get_emin();
  const mpfr_exp_t emax = mpfr_get_emax();
  mpfr_set_emin(format.emin - format.precision + 2);
  mpfr_set_emax(format.emax + 1);
  mpfr_subnormalize(result.get(), mpfr_check_range(result.get(), direction, mode), mode);
  mpfr_set_emin(emin);
  mpfr_set_emax(emax);
  return mpfr_get_d(result.get(), MPFR_RNDN);
}

inline double oracleRound(Format format, double x, Rounding rounding = Rounding::NearestEven) {
  return inFormat(format, rounding,
                  [&](mpfr_ptr result, mpfr_rnd_t mode) { return mpfr_set_d(result, x, mode); });
}

inline double oracleBinary(FloatOp op, Format format, double x, double y,
                           Rounding rounding = Rounding::NearestEven) {
  const auto operation = op == FloatOp::Add   ? mpfr_add
                         : op == FloatOp::Sub ? mpfr_sub
                         : op == FloatOp::Mul ? mpfr_mul
                                              : mpfr_div;
  return inFormat(format, rounding, [&](mpfr_ptr result, mpfr_rnd_t mode) {
    return operation(result, Big(x).get(), Big(y).get(), mode);
  });
}

inline double oracleFma(Format format, double x, double y, double z,
                        Rounding rounding = Rounding::NearestEven) {
  return inFormat(format, rounding, [&](mpfr_ptr result, mpfr_rnd_t mode) {
    return mpfr_fma(result, Big(x).get(), Big(y).get(), Big(z).get(), mode);
  });
}

}  // namespace clv::test
