#include "runner/tools/sweep/curves.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace clv::sweep {
namespace {

constexpr double kPiToTheFourth = 98;

double fourthPower(double x) { return x * x * x * x; }

// The first derivative is a product of powers of distances from singular points, whose exponents add up to
// -1. By Leibniz's rule, the third derivative of that is at most 3! / distance^4. log2 needs 1.45 times as
// much.
double atDistance(double distance) { return 9 / fourthPower(distance); }
double singularAtZero(const Span& span, double /*size*/) { return atDistance(span.leastMagnitude()); }
double singularAtMinusOne(const Span& span, double /*size*/) { return atDistance(1 + span.lo); }
double singularAtOne(const Span& span, double /*size*/) {
  return atDistance(std::max(1 - span.greatestMagnitude(), span.leastMagnitude() - 1));
}
double singularAtI(const Span& span, double /*size*/) {
  return atDistance(std::max(1.0, span.leastMagnitude()));
}

// x^p with |p| <= 1: |p (p - 1) (p - 2) (p - 3)| <= 24.
double ofPower(const Span& span, double size) { return 24 * size / fourthPower(span.leastMagnitude()); }
// The function itself, times ln(base)^4.
double ofExponential(const Span& /*span*/, double size) { return size; }
double ofExp10(const Span& /*span*/, double size) { return 29 * size; }
double ofExpm1(const Span& /*span*/, double size) { return size + 1; }
double ofHalfTurns(const Span& /*span*/, double size) { return kPiToTheFourth * size; }
// With t for the function: 8 t (1 + t^2) (2 + 3 t^2), and for tanh 8 t (1 - t^2) (2 - 3 t^2).
double ofTangent(const Span& /*span*/, double t) { return 8 * t * (1 + t * t) * (2 + 3 * t * t); }
double ofTanpi(const Span& span, double t) { return kPiToTheFourth * ofTangent(span, t); }
double ofTanh(const Span& /*span*/, double /*size*/) { return 7; }

// 2 / sqrt(pi) (12 x - 8 x^3) exp(-x^2).
double ofErrorFunction(const Span& span, double /*size*/) {
  const double least = span.leastMagnitude(), most = span.greatestMagnitude();
  return 1.13 * (12 * most + 8 * most * most * most) * std::exp(-least * least);
}

// Cauchy's estimate on a circle of radius |x| / 2, where |gamma(z)| = |gamma(1 + z) / z| <= 3 / |x|.
double ofGamma(const Span& span, double /*size*/) {
  const double least = span.leastMagnitude();
  return span.greatestMagnitude() < 0.25 ? 1152 / (least * fourthPower(least)) : kInfinity;
}

bool belowOne(const Span& span) { return span.greatestMagnitude() < 1; }
bool belowHalfOrEven(const Span& span) {
  return span.greatestMagnitude() < 0.5 || span.leastMagnitude() >= 0x1p24;
}
bool belowOneOrWhole(const Span& span) { return belowOne(span) || span.leastMagnitude() >= 0x1p23; }
bool amongNormals(const Span& span) { return span.leastMagnitude() >= leastNormal(kF32); }
bool awayFromTurnsOfGamma(const Span& span) {
  return span.greatestMagnitude() < 0.25 || span.lo >= 2 || span.hi <= -0x1p23;
}

// Below it, the slope of sin and its kin stays between 1/2 and 1, or between 1 and 2.
constexpr double kNearIdentity = 0.5;

constexpr Curve radians(Curve::Wave wave) {
  return {.fourthDerivative = wave == Curve::Wave::Tangent ? ofTangent : ofExponential,
          .isMonotonic = belowOne,
          .followsBelow = wave == Curve::Wave::Cosine ? 0 : kNearIdentity,
          .wave = wave};
}

constexpr Curve halfTurns(Curve::Wave wave) {
  return {.fourthDerivative = wave == Curve::Wave::Tangent ? ofTanpi : ofHalfTurns,
          .isMonotonic = belowHalfOrEven,
          .wave = wave,
          .inHalfTurns = true};
}

constexpr Curve nearIdentity(double (*fourthDerivative)(const Span&, double)) {
  return {.fourthDerivative = fourthDerivative, .followsBelow = kNearIdentity};
}

struct Family {
  std::array<std::string_view, 5> names;
  Curve curve;
};

constexpr std::array kFamilies{
    Family{{"exp", "exp2", "cosh"}, {ofExponential}},
    Family{{"exp10"}, {ofExp10}},
    Family{{"expm1"}, nearIdentity(ofExpm1)},
    Family{{"sinh"}, nearIdentity(ofExponential)},
    Family{{"tanh"}, nearIdentity(ofTanh)},
    Family{{"log", "log2", "log10"}, {singularAtZero}},
    Family{{"log1p"}, nearIdentity(singularAtMinusOne)},
    Family{{"asin", "atanh"}, nearIdentity(singularAtOne)},
    Family{{"acos", "acosh", "asinpi", "acospi"}, {singularAtOne}},
    Family{{"atan", "asinh"}, nearIdentity(singularAtI)},
    Family{{"atanpi"}, {singularAtI}},
    Family{{"sqrt", "rsqrt", "cbrt", "recip"}, {ofPower}},
    Family{{"erf", "erfc"}, {ofErrorFunction}},
    Family{{"tgamma"}, {ofGamma, awayFromTurnsOfGamma}},
    Family{{"sin", "sincos"}, radians(Curve::Wave::Sine)},
    Family{{"cos"}, radians(Curve::Wave::Cosine)},
    Family{{"tan"}, radians(Curve::Wave::Tangent)},
    Family{{"sinpi"}, halfTurns(Curve::Wave::Sine)},
    Family{{"cospi"}, halfTurns(Curve::Wave::Cosine)},
    Family{{"tanpi"}, halfTurns(Curve::Wave::Tangent)},
    Family{{"ceil", "floor", "rint", "round", "trunc"}, {.followsFrom = 0x1p23}},
    Family{{"fabs"}, {.followsFrom = 0}},
    Family{{"fract", "modf"}, {.isMonotonic = belowOneOrWhole, .followsBelow = 1}},
    Family{{"frexp"}, {.isMonotonic = amongNormals, .followsFrom = leastNormal(kF32)}},
    Family{{"logb", "ilogb", "nan"}, {}},
};

}  // namespace

Curve curveOf(std::string_view name) {
  for (const auto& [names, curve] : kFamilies) {
    if (!name.empty() && std::count(names.begin(), names.end(), name) > 0) return curve;
  }
  return {.isMonotonic = [](const Span&) { return false; }};
}

}  // namespace clv::sweep
