// Common Functions.
#include <numbers>

#include "reference/builtins/math_families.h"
#include "reference/builtins/sections.h"

namespace clv::builtins {
namespace math {
namespace {

using std::numbers::pi;

// Only full-profile float has a bound, and it is absolute.
constexpr Accuracy kAbsoluteInFloat{.f16 = kNoBound, .f64 = kNoBound, .embeddedF32 = kNoBound};
constexpr double kMixError = 1e-3, kSmoothstepError = 1e-5;

int degrees(mpfr_ptr result, const Point& p) {
  Big<192> halfTurn;
  mpfr_const_pi(halfTurn, MPFR_RNDN);
  Big<64> scaled(p.x);
  mpfr_mul_ui(scaled, scaled, 180, MPFR_RNDN);
  return mpfr_div(result, scaled, halfTurn, MPFR_RNDZ);
}

int radians(mpfr_ptr result, const Point& p) {
  Big<192> scaled;
  mpfr_const_pi(scaled, MPFR_RNDN);
  mpfr_mul_d(scaled, scaled, p.x, MPFR_RNDN);
  return mpfr_div_ui(result, scaled, 180, MPFR_RNDZ);
}

double smoothstep(const Point& p) {
  const double t = std::clamp((p.z - p.x) / (p.y - p.x), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

bool eitherIsNotFinite(const Point& p) { return !std::isfinite(p.x) || !std::isfinite(p.y); }

// With large operands no implementation meets the bound, the formula that defines mix included. So the
// error of that formula is allowed too: three roundings, and perhaps operands that were never rounded.
Tolerance mixTolerance(const Box& box, Tolerance declared) {
  const double magnitude = std::fmax(box.x.greatestMagnitude(), box.y.greatestMagnitude());
  if (magnitude > greatestFinite(kF32) / 2) return {kNoBound};
  constexpr double kHostError = 0x1p-36;
  return {.absolute = std::fmax(declared.absolute + kHostError, 3 * epsilonOf(kF32) * magnitude)};
}

// The formula that defines smoothstep breaks down where the edges' difference overflows or underflows.
Tolerance smoothstepTolerance(const Box& box, Tolerance declared) {
  const bool divisible = box.y.lo - box.x.hi >= 0x1p-100 && box.y.hi - box.x.lo <= 0x1p126;
  return toleranceIf(divisible, {.absolute = declared.absolute + 0x1p-48});
}

// The bound for float, scaled to a double; or the error of the formula, and of the host's own in double.
Tolerance practicalMix(const Box& box) {
  const double magnitude = std::fmax(box.x.greatestMagnitude(), box.y.greatestMagnitude());
  const double scale = std::fmin(epsilonOf(box.format) / epsilonOf(kF32), 1);
  const double formula = (box.format == kF64 ? 6 : 3) * epsilonOf(box.format) * magnitude;
  return toleranceIf(magnitude <= greatestFinite(box.format) / 2,
                     {.absolute = std::fmax(kMixError * scale, formula)});
}

// Likewise. The formula has eight roundings of values that count no more than 1.
Tolerance practicalSmoothstep(const Box& box) {
  const Format format = box.format;
  const bool divisible = box.y.lo - box.x.hi >= leastNormal(format) / epsilonOf(format) &&
                         box.y.hi - box.x.lo <= 1 / leastNormal(format);
  const double scale = std::fmin(epsilonOf(format) / epsilonOf(kF32), 1);
  return toleranceIf(divisible, {.absolute = kSmoothstepError * scale + 4 * epsilonOf(format)});
}

void angleInputs(Inputs& inputs) {
  inputs.addAround(
      {pi, 180, 90, greatestFinite(inputs.format()) / 180 * pi, leastNormal(inputs.format()) * 180 / pi});
  inputs.addSweep(-360, 360, 200);
  inputs.addAnyMagnitude(300);
}

void comparisonInputs(Inputs& inputs) {
  for (int i = 0; i < 100; ++i) {
    const double x = inputs.anyMagnitude() * (i % 2 == 0 ? 1 : -1);
    inputs.add(x, inputs.step(x, i % 3 - 1));
    inputs.add(x, x * inputs.uniform(-2, 2));
  }
}

void clampInputs(Inputs& inputs) {
  for (int i = 0; i < 100; ++i) {
    const double scale = inputs.anyMagnitude(), lo = scale * inputs.uniform(-1, 0.5);
    const double hi = lo + scale * inputs.uniform(0, 0.5);
    for (double x : {inputs.step(lo, i % 3 - 1), inputs.step(hi, i % 3 - 1), scale * inputs.uniform(-1, 1)})
      inputs.add(x, lo, hi);
    inputs.add(scale, lo, lo);
  }
}

void mixInputs(Inputs& inputs) {
  for (int i = 0; i < 200; ++i) {
    const double scale = i % 4 == 0 ? inputs.anyMagnitude() : inputs.magnitude(-1, 12);
    const double x = scale * inputs.uniform(-1, 1), y = scale * inputs.uniform(-1, 1);
    inputs.add(x, y, inputs.uniform(0, 1));
    inputs.add(x, y, i % 3 / 2.0);
  }
}

void smoothstepInputs(Inputs& inputs) {
  for (int i = 0; i < 150; ++i) {
    const double scale = inputs.magnitude(-12, 12), lo = scale * inputs.uniform(-2, 2), hi = lo + scale;
    for (double x :
         {inputs.step(lo, i % 3 - 1), inputs.step(hi, i % 3 - 1), lo + scale * inputs.uniform(-0.2, 1.2)})
      inputs.add(lo, hi, x);
  }
}

constexpr Function kClamp{.name = "clamp",
                          .shape = {.arity = 3, .broadcast = 0b110},
                          .host = [](const Point& p) { return std::fmin(std::fmax(p.x, p.y), p.z); },
                          .undefined = [](const Point& p) { return p.y > p.z; },
                          .selects = true,
                          .inputs = clampInputs};

constexpr Function kDegrees{.name = "degrees",
                            .host = [](const Point& p) { return p.x * (180 / pi); },
                            .precise = degrees,
                            .accuracy = {.f16 = 2, .f32 = 2, .f64 = 2},
                            .inputs = angleInputs};

constexpr Function kRadians{.name = "radians",
                            .host = [](const Point& p) { return p.x * (pi / 180); },
                            .precise = radians,
                            .accuracy = {.f16 = 2, .f32 = 2, .f64 = 2},
                            .inputs = angleInputs};

constexpr Function kMax{.name = "max",
                        .shape = {.arity = 2, .broadcast = 0b10},
                        .host = [](const Point& p) { return std::max(p.x, p.y); },
                        .undefined = eitherIsNotFinite,
                        .selects = true,
                        .inputs = comparisonInputs};

constexpr Function kMin{.name = "min",
                        .shape = {.arity = 2, .broadcast = 0b10},
                        .host = [](const Point& p) { return std::min(p.x, p.y); },
                        .undefined = eitherIsNotFinite,
                        .selects = true,
                        .inputs = comparisonInputs};

constexpr Function kMix{.name = "mix",
                        .shape = {.arity = 3, .broadcast = 0b100},
                        .host = [](const Point& p) { return p.x + (p.y - p.x) * p.z; },
                        .accuracy = kAbsoluteInFloat,
                        .absoluteError = kMixError,
                        .undefined = [](const Point& p) { return !(p.z >= 0 && p.z <= 1); },
                        .tolerance = mixTolerance,
                        .practical = practicalMix,
                        .inputs = mixInputs};

constexpr Function kStep{.name = "step",
                         .shape = {.arity = 2, .broadcast = 0b01},
                         .host = [](const Point& p) { return p.y < p.x ? 0.0 : 1.0; },
                         .wholeResults = true,
                         .inputs = comparisonInputs};

constexpr Function kSmoothstep{.name = "smoothstep",
                               .shape = {.arity = 3, .broadcast = 0b011},
                               .host = smoothstep,
                               .accuracy = kAbsoluteInFloat,
                               .absoluteError = kSmoothstepError,
                               .undefined = [](const Point& p) { return !(p.x < p.y) || std::isnan(p.z); },
                               .tolerance = smoothstepTolerance,
                               .practical = practicalSmoothstep,
                               .operands = Operand::Contractible,
                               .inputs = smoothstepInputs};

// The specification gives a sign to each zero but the one for NaN.
constexpr Function kSign{
    .name = "sign",
    .host = [](const Point& p) { return std::isnan(p.x) ? 0 : std::copysign(p.x == 0 ? 0 : 1, p.x); },
    .alternatives =
        [](const Point& p, const Context&, Image& image) {
          if (std::isnan(p.x)) image.mirror();
        },
    .wholeResults = true};

}  // namespace
}  // namespace math

std::vector<Builtin> commonBuiltins() {
  using namespace math;
  std::vector<Builtin> builtins = declareAll(
      Section::Common, {&kClamp, &kDegrees, &kMax, &kMin, &kRadians, &kStep, &kSmoothstep, &kSign});
  builtins.emplace_back(declare(Section::Common, kMix)).additions = 2;
  return builtins;
}

}  // namespace clv::builtins
