// Math Functions: the circular functions and their inverses, in radians and in half turns.
#include <numbers>

#include "reference/builtins/math_families.h"

namespace clv::builtins::math {
namespace {

using std::numbers::pi;

double sinpi(double x) {
  if (!std::isfinite(x)) return kNan;
  const double turn = std::fmod(std::abs(x), 2), part = turn >= 1 ? turn - 1 : turn;
  const double magnitude = std::sin(pi * std::min(part, 1 - part));
  return std::signbit(x) == (turn > 1) ? magnitude : -magnitude;
}

double cospi(double x) {
  const double turn = std::fmod(std::abs(x), 2), folded = turn > 1 ? 2 - turn : turn;
  return folded == 0 ? 1 : std::sin(pi * (0.5 - folded));
}

struct Crossings {
  bool falling = false, rising = false;
};

// How sine or cosine passes through zero. The host gets their signs right, and no double but 0 is a root.
Crossings crossingsOf(double (*wave)(double), double lo, double hi) {
  if (hi - lo < 3) {
    const double first = wave(lo), last = wave(hi);
    return {first > 0 && last < 0, first < 0 && last > 0};
  }
  const double middle = lo + (hi - lo) / 2;
  if (hi - lo > 2 * pi || middle == lo || middle == hi) return {true, true};
  const Crossings below = crossingsOf(wave, lo, middle), above = crossingsOf(wave, middle, hi);
  return {below.falling || above.falling, below.rising || above.rising};
}

// Whether the span holds `phase` plus an even number.
bool holdsPhase(const Span& span, double phase) {
  if (span.hi - span.lo >= 2) return true;
  const double turns = span.lo - std::fmod(span.lo, 2);
  const Span reduced{span.lo - turns, span.hi - turns};
  return reduced.contains(phase - 2) || reduced.contains(phase) || reduced.contains(phase + 2);
}

void sinInterior(const Box& box, Image& image) {
  const Crossings slope = crossingsOf(std::cos, box.x.lo, box.x.hi);
  if (slope.falling) image.include(1);
  if (slope.rising) image.include(-1);
}

void cosInterior(const Box& box, Image& image) {
  const Crossings negatedSlope = crossingsOf(std::sin, box.x.lo, box.x.hi);
  if (negatedSlope.rising) image.include(1);
  if (negatedSlope.falling) image.include(-1);
}

void tanInterior(const Box& box, Image& image) {
  constexpr double kBeyondEveryTangent = 0x1p64;  // no double is nearer than 2^-62 to a pole
  const Crossings poles = crossingsOf(std::cos, box.x.lo, box.x.hi);
  if (!poles.falling && !poles.rising) return;
  image.include(kBeyondEveryTangent);
  image.mirror();
}

void sinpiInterior(const Box& box, Image& image) {
  if (holdsPhase(box.x, 0.5)) image.include(1);
  if (holdsPhase(box.x, 1.5)) image.include(-1);
}

void cospiInterior(const Box& box, Image& image) {
  if (holdsPhase(box.x, 0)) image.include(1);
  if (holdsPhase(box.x, 1)) image.include(-1);
}

void tanpiInterior(const Box& box, Image& image) {
  if (!holdsPhase(box.x, 0.5) && !holdsPhase(box.x, 1.5)) return;
  image.include(kInfinity);
  image.mirror();
}

Tolerance relaxedWave(const Box& box, Tolerance /*strict*/) {
  return toleranceIf(box.x.greatestMagnitude() <= pi, {.absolute = 0x1p-11});
}

Tolerance relaxedHalfTurns(const Box& box, Tolerance /*strict*/) {
  return toleranceIf(box.x.greatestMagnitude() <= 1, {.absolute = 0x1p-11});
}

// An angle that is reduced in float is off by two roundings of its own size. half_sin ends where this does.
Tolerance reducedInFloat(double radians, Tolerance table) {
  if (table.ulps != kNoBound) return table;
  return toleranceIf(radians <= 0x1p16, {.absolute = 0x1p-11 + 2 * epsilonOf(kF32) * radians});
}
Tolerance practicalWave(const Box& box, Tolerance table) {
  return reducedInFloat(box.x.greatestMagnitude(), table);
}
Tolerance practicalHalfTurns(const Box& box, Tolerance table) {
  return reducedInFloat(pi * box.x.greatestMagnitude(), table);
}

Tolerance relaxedInverse(const Box& /*box*/, Tolerance /*strict*/) { return {4096}; }

// Derived from a relaxed inverse: its 4096 ulps may be worth twice as many after a product or a quotient,
// which has an error of its own.
Tolerance relaxedScaledInverse(const Box& /*box*/, Tolerance /*strict*/) { return {kDerivedUlps + 16}; }

Tolerance relaxedAtan2(const Box& box, Tolerance strict) {
  const auto divisible = [](const Span& span) {
    return span.leastMagnitude() >= 0x1p-62 && span.greatestMagnitude() <= 0x1p62;
  };
  return toleranceIf(divisible(box.x) && divisible(box.y), relaxedScaledInverse(box, strict));
}

// The numerators of the continued fraction of pi/2 over a power of two are the significands that come
// nearest to a multiple of it.
double nearestToQuarterTurn(Format format, int exponent) {
  Big<1280> rest;
  mpfr_const_pi(rest, MPFR_RNDN);
  mpfr_div_2si(rest, rest, exponent + 1, MPFR_RNDN);
  double numerator = 1, previous = 0;
  while (true) {
    const double term = std::floor(mpfr_get_d(rest, MPFR_RNDZ)), next = term * numerator + previous;
    if (next >= powerOfTwo(format.precision)) return std::ldexp(numerator, exponent);
    previous = numerator;
    numerator = next;
    mpfr_sub_d(rest, rest, term, MPFR_RNDN);
    mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
  }
}

void radianInputs(Inputs& inputs) {
  const Format format = inputs.format();
  for (int quarter = 1; quarter <= 16; ++quarter) inputs.addAround({quarter * pi / 4});
  for (int i = 0; i < 100; ++i) {
    const double multiple = std::round(inputs.magnitude(3, format.precision));
    inputs.add(inputs.sign() * multiple * pi / 2);
  }
  const int stride = format == kF64 ? 4 : 1;
  for (int exponent = 1 - format.precision; exponent <= format.emax + 1 - format.precision;
       exponent += stride)
    inputs.add(inputs.sign() * nearestToQuarterTurn(format, exponent));
  inputs.addAround({std::ldexp(6381956970095103, 797), 0x1p16});  // the hardest double; the end of half_sin
  inputs.addSweep(-2 * pi, 2 * pi, 300);
  inputs.addSweep(-1000, 1000, 200);
  inputs.addAnyMagnitude(600);
}

void halfTurnInputs(Inputs& inputs) {
  for (int quarter = 1; quarter <= 16; ++quarter) inputs.addAround({quarter / 4.0});
  for (int exponent = 3; exponent <= inputs.format().precision + 1; ++exponent) {
    for (double offset : {0.0, 0.5, 1.0, 1.5}) inputs.add(inputs.sign() * (powerOfTwo(exponent) + offset));
  }
  inputs.addAround({1 / epsilonOf(inputs.format()), 2 / epsilonOf(inputs.format()), 0x1p31, 0x1p32, 0x1p63});
  inputs.addApproach(0.5);
  inputs.addApproach(1);
  inputs.addSweep(-4, 4, 400);
  inputs.addAnyMagnitude(400);
}

void arcInputs(Inputs& inputs) {
  inputs.addApproach(1);
  inputs.addAround({0.5, std::numbers::sqrt2 / 2, 0.975});
  inputs.addSweep(-1, 1, 600);
  inputs.addAnyMagnitude(400);
}

void atanInputs(Inputs& inputs) {
  inputs.addAround({7.0 / 16, 11.0 / 16, 1, 19.0 / 16, 39.0 / 16});
  inputs.addSweep(-4, 4, 500);
  inputs.addAnyMagnitude(600);
}

void atan2Inputs(Inputs& inputs) {
  const auto add = [&](double y, double x) {
    const double signOfY = inputs.sign();
    inputs.add(signOfY * y, inputs.sign() * x);
  };
  const int precision = inputs.format().precision;
  for (int i = 0; i < 300; ++i) {
    const double x = inputs.anyMagnitude();
    add(inputs.anyMagnitude(), x);
    add(x * inputs.magnitude(-3, 2), x);
    add(x * inputs.magnitude(-precision - 4, precision + 4), x);
    add(inputs.uniform(0, 4), 1);
  }
}

constexpr Function kSinpi{.name = "sinpi",
                          .host = viaLibm<sinpi>,
                          .precise = viaMpfr<mpfr_sinpi>,
                          .accuracy = {.f16 = 2, .f32 = 4, .f64 = 4},
                          .prescribed = [](const Point& p) { return isWhole(p.x); },
                          .interior = sinpiInterior,
                          .relaxed = {.tolerance = relaxedHalfTurns, .practical = practicalHalfTurns},
                          .inputs = halfTurnInputs};

constexpr Function kCospi{.name = "cospi",
                          .host = viaLibm<cospi>,
                          .precise = viaMpfr<mpfr_cospi>,
                          .accuracy = {.f16 = 2, .f32 = 4, .f64 = 4},
                          .prescribed = [](const Point& p) { return p.x == 0 || isOdd(2 * p.x); },
                          .interior = cospiInterior,
                          .relaxed = {.tolerance = relaxedHalfTurns, .practical = practicalHalfTurns},
                          .inputs = halfTurnInputs};

constexpr Function kTanpi{
    .name = "tanpi",
    .host = [](const Point& p) { return sinpi(p.x) / cospi(p.x); },
    .precise = viaMpfr<mpfr_tanpi>,
    .accuracy = {.f16 = 2, .f32 = 6, .f64 = 6, .embeddedF16 = 3},
    .prescribed = [](const Point& p) { return isWhole(p.x) || isWhole(2 * p.x); },
    .interior = tanpiInterior,
    .relaxed = {[](const Box& box, Tolerance) {
                  return toleranceIf(box.x.greatestMagnitude() <= 1, {kDerivedUlps});
                },
                [](const Term& x, const Term&) { return apply(kTan, x * constant(x.context, pi)).lane; }},
    .inputs = halfTurnInputs};

constexpr Function kAcos{.name = "acos",
                         .host = viaLibm<std::acos>,
                         .precise = viaMpfr<mpfr_acos>,
                         .accuracy = {.f16 = 2, .f32 = 4, .f64 = 4, .embeddedF16 = 3},
                         .prescribed = atOne,
                         .relaxed = {relaxedInverse},
                         .splitsAtOne = true,
                         .inputs = arcInputs};

constexpr Function kAsin{.name = "asin",
                         .host = viaLibm<std::asin>,
                         .precise = viaMpfr<mpfr_asin>,
                         .accuracy = {.f16 = 2, .f32 = 4, .f64 = 4, .embeddedF16 = 3},
                         .prescribed = atZero,
                         .relaxed = {relaxedInverse},
                         .splitsAtOne = true,
                         .inputs = arcInputs};

// Annex F also prescribes multiples of pi, here and for atan2. No float is one, so they keep the bound.
constexpr Function kAtan{.name = "atan",
                         .host = viaLibm<std::atan>,
                         .precise = viaMpfr<mpfr_atan>,
                         .accuracy = {.f16 = 2, .f32 = 5, .f64 = 5, .embeddedF16 = 3},
                         .prescribed = atZero,
                         .relaxed = {relaxedInverse},
                         .inputs = atanInputs};

constexpr Function kAtan2{
    .name = "atan2",
    .shape = kBinary,
    .host = [](const Point& p) { return std::atan2(p.x, p.y); },
    .precise = viaMpfr<mpfr_atan2>,
    .accuracy = {.f16 = 2, .f32 = 6, .f64 = 6, .embeddedF16 = 3},
    .prescribed = [](const Point& p) { return atEitherEdge(p) && std::atan2(p.x, p.y) == 0; },
    .relaxed = {relaxedAtan2},
    .inputs = atan2Inputs};

constexpr Function kAcospi{.name = "acospi",
                           .host = [](const Point& p) { return std::acos(p.x) / pi; },
                           .precise = viaMpfr<mpfr_acospi>,
                           .accuracy = {.f16 = 2, .f32 = 5, .f64 = 5, .embeddedF16 = 3},
                           .prescribed = atOne,
                           .relaxed = {relaxedScaledInverse},
                           .splitsAtOne = true,
                           .inputs = arcInputs};

constexpr Function kAsinpi{.name = "asinpi",
                           .host = [](const Point& p) { return std::asin(p.x) / pi; },
                           .precise = viaMpfr<mpfr_asinpi>,
                           .accuracy = {.f16 = 2, .f32 = 5, .f64 = 5, .embeddedF16 = 3},
                           .prescribed = atZero,
                           .relaxed = {relaxedScaledInverse},
                           .splitsAtOne = true,
                           .inputs = arcInputs};

constexpr Function kAtanpi{.name = "atanpi",
                           .host = [](const Point& p) { return std::atan(p.x) / pi; },
                           .precise = viaMpfr<mpfr_atanpi>,
                           .accuracy = {.f16 = 2, .f32 = 5, .f64 = 5, .embeddedF16 = 3},
                           .prescribed = atEdge,
                           .relaxed = {relaxedScaledInverse},
                           .inputs = atanInputs};

constexpr Function kAtan2pi{.name = "atan2pi",
                            .shape = kBinary,
                            .host = [](const Point& p) { return std::atan2(p.x, p.y) / pi; },
                            .precise = viaMpfr<mpfr_atan2pi>,
                            .accuracy = {.f16 = 2, .f32 = 6, .f64 = 6, .embeddedF16 = 3},
                            .prescribed = atEitherEdge,
                            .relaxed = {relaxedAtan2},
                            .inputs = atan2Inputs};

}  // namespace

constexpr Function kSin{
    .name = "sin",
    .host = viaLibm<std::sin>,
    .precise = viaMpfr<mpfr_sin>,
    .accuracy = {.f16 = 2, .f32 = 4, .f64 = 4},
    .prescribed = atZero,
    .interior = sinInterior,
    .relaxed = {.tolerance = relaxedWave, .practical = practicalWave, .hasNativeForm = true},
    .inputs = radianInputs};

constexpr Function kCos{
    .name = "cos",
    .host = viaLibm<std::cos>,
    .precise = viaMpfr<mpfr_cos>,
    .accuracy = {.f16 = 2, .f32 = 4, .f64 = 4},
    .prescribed = atZero,
    .interior = cosInterior,
    .relaxed = {.tolerance = relaxedWave, .practical = practicalWave, .hasNativeForm = true},
    .inputs = radianInputs};

constexpr Function kTan{
    .name = "tan",
    .host = viaLibm<std::tan>,
    .precise = viaMpfr<mpfr_tan>,
    .accuracy = {.f16 = 2.5, .f32 = 5, .f64 = 5, .embeddedF16 = 3},
    .prescribed = atZero,
    .interior = tanInterior,
    .relaxed = {relaxedDerived,
                [](const Term& x, const Term&) {
                  return (apply(kSin, x) * (constant(x.context, 1) / apply(kCos, x))).lane;
                }},
    .inputs = radianInputs};

std::vector<Builtin> trigonometricFamily() {
  std::vector<Builtin> builtins =
      declareAll(Section::Math, {&kSin, &kCos, &kTan, &kSinpi, &kCospi, &kTanpi, &kAsin, &kAcos, &kAtan,
                                 &kAtan2, &kAsinpi, &kAcospi, &kAtanpi, &kAtan2pi});
  Function sincos = kSin;
  sincos.name = "sincos";
  builtins.push_back(declare(Section::Math, sincos, kCos));
  return builtins;
}

}  // namespace clv::builtins::math
