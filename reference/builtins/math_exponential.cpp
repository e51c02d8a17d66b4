// Math Functions: exponentials, logarithms, the hyperbolic functions, and the error and gamma functions.
#include <numbers>

#include "reference/builtins/math_families.h"

namespace clv::builtins::math {
namespace {

using std::numbers::ln2;

constexpr Accuracy kExponentialAccuracy{.f16 = 2, .f32 = 3, .f64 = 3, .embeddedF16 = 3, .embeddedF32 = 4};
constexpr double kGammaMinimumAt = 1.4616321449683623;

bool atPoleOfGamma(double x) { return x <= 0 && isWhole(x); }

double signOfGamma(const Point& p) {
  if (atPoleOfGamma(p.x)) return 0;
  return p.x < 0 && isOdd(std::floor(p.x)) ? -1 : 1;
}

int signOfDigamma(double x) {
  Big<16> digamma;
  mpfr_digamma(digamma, Big<53>(x), MPFR_RNDN);
  return mpfr_sgn(digamma);
}

// Between two poles, the magnitude of gamma falls to one minimum and rises again.
void tgammaInterior(const Box& box, Image& image) {
  if (box.x.lo > 0) {
    if (box.x.contains(kGammaMinimumAt)) image.include(0.8856031944108886);  // just under the minimum
  } else if (holdsWholeNumber(box.x)) {
    image.include(kNan);
    image.include(kInfinity);
    image.mirror();
  } else if (signOfDigamma(box.x.lo) != signOfDigamma(box.x.hi)) {
    image.include(0);
  }
}

Tolerance relaxedExp(const Box& box, Tolerance strict) {
  constexpr double kGreatestUseful = 0x1p16;
  const double growth = std::floor(2 * box.x.greatestMagnitude());
  return toleranceIf(growth <= kGreatestUseful, {strict.ulps + growth});
}

Tolerance relaxedLog(const Box& box, Tolerance strict) {
  return {strict.ulps, box.x.lo <= 2 && box.x.hi >= 0.5 ? 0x1p-21 : 0};
}

// exp(x) - 1 and log(x + 1) keep the absolute error that exp has near 0 and log near 1, and one rounding.
Tolerance relaxedNearOne(const Box& /*box*/, Tolerance /*strict*/) { return {kDerivedUlps, 5 * 0x1p-23}; }

// Over these domains, the identities in exp and log stay within the bound of a direct implementation.
template <int Limit>
Tolerance relaxedUpTo(const Box& box, Tolerance /*strict*/) {
  return toleranceIf(box.x.greatestMagnitude() <= Limit, {kDerivedUlps});
}

template <int Addend>
Lane inverseHyperbolic(const Term& x, const Term& /*y*/) {
  return apply(kLog, x + apply(kSqrt, x * x + constant(x.context, Addend))).lane;
}

// `scale` is the argument that gives 2.
void addExponentialInputs(Inputs& inputs, double scale) {
  const Format format = inputs.format();
  const double overflow = (format.emax + 1) * scale, subnormal = format.emin * scale;
  const double zero = (format.emin - format.precision) * scale;
  inputs.addAround({overflow, overflow - scale, overflow + scale, subnormal, zero, zero + scale, scale / 2,
                    scale, 1, 2, 10, format.precision * scale, 0x1p31});
  inputs.addSweep(zero - scale, overflow + scale, 500);
  inputs.addSweep(zero, subnormal, 100);
  inputs.addSweep(overflow - 2 * scale, overflow + 2 * scale, 60);
  inputs.addSweep(-overflow - 2 * scale, -overflow + 2 * scale, 60);
  inputs.addSweep(-3, 3, 300);
  for (int i = 0; i < 100; ++i) inputs.add(inputs.whole(2 * format.emin, 2 * format.emax) * scale / 2);
  inputs.addAnyMagnitude(300);
}

void naturalExponentialInputs(Inputs& inputs) { addExponentialInputs(inputs, ln2); }

void logarithmInputs(Inputs& inputs) {
  inputs.addApproach(1);
  inputs.addAround({0.5, 2, std::numbers::sqrt2, std::numbers::sqrt2 / 2, std::numbers::e, 10, 100, 1000});
  inputs.addSweep(0.5, 2, 500);
  for (int i = 0; i < 500; ++i) inputs.add(inputs.anyMagnitude());
  const Format format = inputs.format();
  for (int i = 0; i < 60; ++i) inputs.add(inputs.magnitude(format.emin - format.precision + 1, format.emin));
}

// For functions that are steep or change their formula near 0 and near 1.
void unitInputs(Inputs& inputs) {
  inputs.addApproach(1);
  inputs.addAround({0.5, 2, epsilonOf(inputs.format()), std::sqrt(greatestFinite(inputs.format()))});
  inputs.addSweep(-1, 1, 400);
  inputs.addSweep(-20, 20, 200);
  inputs.addSweep(1, 3, 200);
  inputs.addAnyMagnitude(600);
}

void errorFunctionInputs(Inputs& inputs) {
  const Format format = inputs.format();
  const double subnormal = std::sqrt(-format.emin * ln2),
               zero = std::sqrt((format.precision - format.emin) * ln2);
  inputs.addAround({0.25, 0.84375, 1.25, 1 / 0.35, 4, 6, subnormal, zero});
  inputs.addSweep(-6, 6, 500);
  inputs.addSweep(2, zero, 300);
  // The tail is exp(-x * x - c) times a rest, and that sum loses a bit where it passes a power of two.
  for (int square = 4; square < zero * zero; square *= 2)
    inputs.addSweep(std::sqrt(square - 1), std::sqrt(square), 40);
  inputs.addSweep(subnormal - 0.5, zero, 100);
  inputs.addAnyMagnitude(300);
}

void gammaInputs(Inputs& inputs) {
  const Format format = inputs.format();
  const double overflow = format == kF16 ? 9.2 : format == kF32 ? 35.0401 : 171.6243769563027;
  inputs.addAround(
      {1, 2, 3, 4, 5, 6, kGammaMinimumAt, overflow, 1 / greatestFinite(format), 0.5 / epsilonOf(format)});
  for (int n = 1; n < overflow + 12; n += format == kF64 ? 3 : 1) {
    for (double x : {n + 0.0, n + 0.5, -n - 0.5, inputs.step(-n, 1), inputs.step(-n, -1)}) inputs.add(x);
  }
  inputs.addSweep(-5, 5, 200);
  inputs.addSweep(-overflow - 12, overflow + 1, 400);
  inputs.addAnyMagnitude(200);
}

constexpr Function kExpm1{.name = "expm1",
                          .host = viaLibm<std::expm1>,
                          .precise = viaMpfr<mpfr_expm1>,
                          .accuracy = kExponentialAccuracy,
                          .prescribed = atEdge,
                          .relaxed = {relaxedNearOne},
                          .inputs = naturalExponentialInputs};

constexpr Function kLog1p{.name = "log1p",
                          .host = viaLibm<std::log1p>,
                          .precise = viaMpfr<mpfr_log1p>,
                          .accuracy = {.f16 = 2, .f32 = 2, .f64 = 2, .embeddedF16 = 3, .embeddedF32 = 4},
                          .prescribed = [](const Point& p) { return isEdge(p.x) || p.x == -1; },
                          .relaxed = {relaxedNearOne},
                          .splitsAtOne = true,
                          .inputs = unitInputs};

constexpr Function kSinh{.name = "sinh",
                         .host = viaLibm<std::sinh>,
                         .precise = viaMpfr<mpfr_sinh>,
                         .accuracy = {.f16 = 2, .f32 = 4, .f64 = 4, .embeddedF16 = 3},
                         .prescribed = atEdge,
                         .relaxed = {relaxedUpTo<88>},
                         .inputs = naturalExponentialInputs};

constexpr Function kCosh{.name = "cosh",
                         .host = viaLibm<std::cosh>,
                         .precise = viaMpfr<mpfr_cosh>,
                         .accuracy = {.f16 = 2, .f32 = 4, .f64 = 4, .embeddedF16 = 3},
                         .prescribed = atEdge,
                         .relaxed = {relaxedUpTo<88>},
                         .inputs = naturalExponentialInputs};

constexpr Function kTanh{.name = "tanh",
                         .host = viaLibm<std::tanh>,
                         .precise = viaMpfr<mpfr_tanh>,
                         .accuracy = {.f16 = 2, .f32 = 5, .f64 = 5, .embeddedF16 = 3},
                         .prescribed = atEdge,
                         .relaxed = {relaxedUpTo<42>},  // then the quotient leaves relaxed division's domain
                         .inputs = unitInputs};

constexpr Function kAsinh{.name = "asinh",
                          .host = viaLibm<std::asinh>,
                          .precise = viaMpfr<mpfr_asinh>,
                          .accuracy = {.f16 = 2, .f32 = 4, .f64 = 4, .embeddedF16 = 3},
                          .prescribed = atEdge,
                          .relaxed = {relaxedDerived, inverseHyperbolic<1>},
                          .inputs = unitInputs};

constexpr Function kAcosh{.name = "acosh",
                          .host = viaLibm<std::acosh>,
                          .precise = viaMpfr<mpfr_acosh>,
                          .accuracy = {.f16 = 2, .f32 = 4, .f64 = 4, .embeddedF16 = 3},
                          .prescribed = atEdgeOrOne,
                          .relaxed = {relaxedDerived, inverseHyperbolic<-1>},
                          .splitsAtOne = true,
                          .inputs = unitInputs};

constexpr Function kAtanh{.name = "atanh",
                          .host = viaLibm<std::atanh>,
                          .precise = viaMpfr<mpfr_atanh>,
                          .accuracy = {.f16 = 2, .f32 = 5, .f64 = 5, .embeddedF16 = 3},
                          .prescribed = [](const Point& p) { return p.x == 0 || std::abs(p.x) == 1; },
                          .relaxed = {relaxedUpTo<1>},
                          .splitsAtOne = true,
                          .inputs = unitInputs};

constexpr Function kErf{.name = "erf",
                        .host = viaLibm<std::erf>,
                        .precise = viaMpfr<mpfr_erf>,
                        .accuracy = {.f16 = 4, .f32 = 16, .f64 = 16},
                        .prescribed = atEdge,
                        .inputs = errorFunctionInputs};

constexpr Function kErfc{.name = "erfc",
                         .host = viaLibm<std::erfc>,
                         .precise = viaMpfr<mpfr_erfc>,
                         .accuracy = {.f16 = 4, .f32 = 16, .f64 = 16},
                         .prescribed = [](const Point& p) { return std::isinf(p.x); },
                         .inputs = errorFunctionInputs};

constexpr Function kTgamma{.name = "tgamma",
                           .host = viaLibm<std::tgamma>,
                           .precise = viaMpfr<mpfr_gamma>,
                           .accuracy = {.f16 = 4, .f32 = 16, .f64 = 16},
                           .prescribed = atEdge,
                           .interior = tgammaInterior,
                           .inputs = gammaInputs};

double logOfGamma(double x) {
  int sign = 0;
  return ::lgamma_r(x, &sign);
}

// The logarithm of a tgamma that meets its bound. For a negative argument, reflection subtracts lgamma(1 -
// x), which has such an error of its own.
Tolerance practicalLgamma(const Box& box) {
  const double ulps = kTgamma.accuracy.of(box.format, false) + kExponentialAccuracy.of(box.format, false);
  if (box.x.lo > 0) return {ulps, ulps * epsilonOf(box.format)};
  return toleranceIf(box.x.isPoint(),
                     {ulps, ulps * epsilonOf(box.format) * (2 + std::abs(logOfGamma(1 - box.x.lo)))});
}

constexpr Function kLgamma{
    .name = "lgamma",
    .host = [](const Point& p) { return logOfGamma(p.x); },
    .precise =
        [](mpfr_ptr result, const Point& p) {
          int sign = 0;
          return mpfr_lgamma(result, &sign, Big<53>(p.x), MPFR_RNDZ);
        },
    .accuracy = kUnbounded,
    .prescribed = [](const Point& p) { return atEdgeOrOne(p) || p.x == 2 || atPoleOfGamma(p.x); },
    .interior =
        [](const Box& box, Image& image) {
          if (image.tolerance().ulps == kNoBound || box.x.contains(kGammaMinimumAt))
            image.include(logOfGamma(kGammaMinimumAt));
        },
    .practical = practicalLgamma,
    .inputs = gammaInputs};

constexpr Function kSignOfGamma{.shape = {.intResult = true},
                                .host = signOfGamma,
                                .accuracy = kUnbounded,
                                .prescribed = [](const Point& p) { return std::isfinite(p.x); },
                                .interior =
                                    [](const Box& box, Image& image) {
                                      if (box.x.lo > 0 || !holdsWholeNumber(box.x)) return;
                                      image.includePrescribed(1);
                                      image.mirror();
                                    }};

}  // namespace

constexpr Function kExp{.name = "exp",
                        .host = viaLibm<std::exp>,
                        .precise = viaMpfr<mpfr_exp>,
                        .accuracy = kExponentialAccuracy,
                        .prescribed = atEdge,
                        .relaxed = {.tolerance = relaxedExp, .hasNativeForm = true},
                        .inputs = naturalExponentialInputs};

constexpr Function kExp2{.name = "exp2",
                         .host = viaLibm<std::exp2>,
                         .precise = viaMpfr<mpfr_exp2>,
                         .accuracy = kExponentialAccuracy,
                         .prescribed = atEdge,
                         .relaxed = {.tolerance = relaxedExp, .hasNativeForm = true},
                         .inputs = [](Inputs& inputs) { addExponentialInputs(inputs, 1); }};

constexpr Function kExp10{
    .name = "exp10",
    .host = [](const Point& p) { return std::pow(10, p.x); },
    .precise = viaMpfr<mpfr_exp10>,
    .accuracy = kExponentialAccuracy,
    .prescribed = [](const Point& p) { return std::isinf(p.x); },
    .relaxed = {relaxedDerived},
    .inputs = [](Inputs& inputs) { addExponentialInputs(inputs, ln2 / std::numbers::ln10); }};

constexpr Function kLog{.name = "log",
                        .host = viaLibm<std::log>,
                        .precise = viaMpfr<mpfr_log>,
                        .accuracy = kExponentialAccuracy,
                        .prescribed = atEdgeOrOne,
                        .relaxed = {.tolerance = relaxedLog, .hasNativeForm = true},
                        .inputs = logarithmInputs};

constexpr Function kLog2{.name = "log2",
                         .host = viaLibm<std::log2>,
                         .precise = viaMpfr<mpfr_log2>,
                         .accuracy = kExponentialAccuracy,
                         .prescribed = atEdgeOrOne,
                         .relaxed = {.tolerance = relaxedLog, .hasNativeForm = true},
                         .inputs = logarithmInputs};

constexpr Function kLog10{.name = "log10",
                          .host = viaLibm<std::log10>,
                          .precise = viaMpfr<mpfr_log10>,
                          .accuracy = kExponentialAccuracy,
                          .prescribed = atEdgeOrOne,
                          .relaxed = {.tolerance = relaxedLog, .hasNativeForm = true},
                          .inputs = logarithmInputs};

std::vector<Builtin> exponentialFamily() {
  std::vector<Builtin> builtins = declareAll(
      Section::Math, {&kExp, &kExp2, &kExp10, &kExpm1, &kLog, &kLog2, &kLog10, &kLog1p, &kSinh, &kCosh,
                      &kTanh, &kAsinh, &kAcosh, &kAtanh, &kErf, &kErfc, &kTgamma, &kLgamma});
  Function withSign = kLgamma;
  withSign.name = "lgamma_r";
  builtins.push_back(declare(Section::Math, withSign, kSignOfGamma));
  return builtins;
}

}  // namespace clv::builtins::math
