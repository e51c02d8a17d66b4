// MPFR numbers that live on the stack, so that the interpreter's inner loop allocates none.
#pragma once

#include <array>
#include <cstdint>

#define MPFR_USE_NO_MACRO  // the macros would not convert a Big
#include <mpfr.h>

namespace clv::builtins::math {

static_assert(MPFR_VERSION_MAJOR * 100 + MPFR_VERSION_MINOR > 401, "sinpi and its kin need MPFR 4.2");
static_assert(GMP_NUMB_BITS == 64);

template <mpfr_prec_t Bits>
class Big {
 public:
  Big() { mpfr_custom_init_set(&number_, MPFR_ZERO_KIND, 0, Bits, limbs_.data()); }
  explicit Big(double value) : Big() { mpfr_set_d(&number_, value, MPFR_RNDN); }
  Big(const Big&) = delete;
  Big& operator=(const Big&) = delete;

  operator mpfr_ptr() { return &number_; }
  // The leading 64 bits of a finite, non-zero number.
  uint64_t significand() const { return limbs_.back(); }

 private:
  __mpfr_struct number_;
  std::array<mp_limb_t, (Bits + 63) / 64> limbs_{};
};

}  // namespace clv::builtins::math
