// Math Functions: powers and roots.
#include "reference/builtins/math_families.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins::math {
namespace {

constexpr Accuracy kPowerAccuracy{.f16 = 4, .f32 = 16, .f64 = 16, .embeddedF16 = 5};

double power(const Point& p) { return std::pow(p.x, p.y); }

double powr(const Point& p) {
  const bool indeterminate = (isEdge(p.x) && p.y == 0) || (p.x == 1 && std::isinf(p.y));
  if (p.x < 0 || std::isnan(p.x) || std::isnan(p.y) || indeterminate) return kNan;
  return std::pow(std::abs(p.x), p.y);
}

double rootn(const Point& p) {
  if (p.y == 0 || (p.x < 0 && !isOdd(p.y))) return kNan;
  const double magnitude = std::pow(std::abs(p.x), 1 / p.y);
  return isOdd(p.y) ? std::copysign(magnitude, p.x) : magnitude;
}

constexpr Function kMagnitudeOfPower{.host = power, .precise = viaMpfr<mpfr_pow>};
constexpr Function kMagnitudeOfRoot{.host = rootn, .precise = viaMpfr<mpfr_rootn_si>};

// With a negative base, the sign changes from each whole exponent to the next. Gives whether it did.
bool includeAlternatingSigns(const Function& magnitude, const Box& box, Image& image) {
  if (!std::signbit(box.x.lo) || box.y.isPoint() || !holdsWholeNumber(box.y)) return false;
  for (double x : {box.x.lo, box.x.hi}) {
    for (double y : {box.y.lo, box.y.hi}) includeResult(magnitude, {-x, y, 0, box.format}, image);
  }
  image.mirror();
  return true;
}

template <const Function& Magnitude>
void alternatingOrNan(const Box& box, Image& image) {
  if (includeAlternatingSigns(Magnitude, box, image) && box.x.lo < 0) image.include(kNan);
}

Tolerance relaxedPower(const Box& box, Tolerance /*strict*/) {
  return toleranceIf(box.x.lo > 0 || (box.x.lo < 0 && box.y.greatestMagnitude() <= 0x1p24), {kDerivedUlps});
}

// The root of a plain sum of squares.
Tolerance practicalHypot(const Box& box, Tolerance table) {
  const double least = std::max(box.x.leastMagnitude(), box.y.leastMagnitude());
  const double greatest = std::max(box.x.greatestMagnitude(), box.y.greatestMagnitude());
  const bool underflows = greatest > 0 && least * least < leastNormal(box.format) / epsilonOf(box.format);
  return toleranceIf(!underflows && greatest * greatest < greatestFinite(box.format) / 4, table);
}

Lane powerByLogarithm(const Term& x, const Term& y) {
  const Context& context = x.context;
  const Lane magnitude = apply(kExp2, y * apply(kLog2, apply(kFabs, x))).lane;
  const FloatSet bases = floatsOf(context.format, x.lane);
  if (bases.lo > 0 || (y.lane.isExact() && !isOdd(decode(context.format, y.lane.bits)))) return magnitude;
  const Lane negated = floatNegate(context.format, context.mode, magnitude);
  return bases.hi < 0 && y.lane.isExact() ? negated
                                          : join(floatOfBits(context.format.bits), magnitude, negated);
}

void rootInputs(Inputs& inputs) {
  inputs.addAround({1, 2, 4, 8, 9, 27, 1000});
  for (int i = 0; i < 100; ++i) {
    // Exact roots, and roots next to the middle of two floats.
    const double whole = inputs.whole(2, 40), root = inputs.magnitude(0, 0) + epsilonOf(inputs.format()) / 2;
    for (double x : {whole * whole, whole * whole * whole, root * root}) inputs.add(x);
  }
  inputs.addSweep(1, 8, 400);
  inputs.addAnyMagnitude(600);
}

// The logarithm of a result: anywhere in range, or at the edge of overflow or of underflow.
double binaryLogarithmOfResult(Inputs& inputs) {
  const Format format = inputs.format();
  switch (inputs.whole(0, 3)) {
    case 0: return inputs.uniform(format.emax, format.emax + 1.1);
    case 1: return inputs.uniform(format.emin - format.precision - 1, format.emin + 1);
    default: return inputs.uniform(format.emin, format.emax);
  }
}

// Errors in the logarithm of the base are magnified most where the result is huge or tiny.
void powerInputs(Inputs& inputs) {
  const int precision = inputs.format().precision;
  for (int i = 0; i < 220; ++i) {
    const double offset = inputs.magnitude(2 - precision, -2);
    const double nearOne = inputs.step(1 + inputs.sign() * offset, 0);
    for (double base : {nearOne, inputs.magnitude(-1, 1), inputs.anyMagnitude()}) {
      if (base != 1) inputs.add(base, binaryLogarithmOfResult(inputs) / std::log2(base));
    }
    const double base = inputs.magnitude(-3, 3), exponent = inputs.uniform(-12, 12);
    inputs.add(base, exponent);
    inputs.add(-base, std::round(exponent));
  }
  // Parity, where the exponent outgrows the significand or an int.
  for (double base : {-1.0, -0.0, -kInfinity, inputs.step(-1, 1), inputs.step(-1, -1)}) {
    for (double exponent : {powerOfTwo(precision - 1), powerOfTwo(precision), 0x1p24, 0x1p31, 0x1p63}) {
      for (double offset : {-1, 0, 1}) {
        inputs.add(base, exponent + offset);
        inputs.add(base, -exponent - offset);
      }
    }
  }
}

void rootnInputs(Inputs& inputs) {
  for (int i = 0; i < 300; ++i) {
    const double x = inputs.anyMagnitude(), sign = inputs.sign();
    inputs.add(sign * x, inputs.whole(-9, 9));
    inputs.add(x, inputs.whole(-300, 300));
    inputs.add(sign * x, std::ldexp(sign * inputs.uniform(1, 2), i % 31));
    inputs.add(inputs.uniform(-30, 30), i % 11 - 5);
  }
  // A result that is only just normal.
  for (int i = 0; i < 16; ++i) inputs.add(leastNormal(inputs.format()) * inputs.uniform(1, 2), 1);
}

void hypotInputs(Inputs& inputs) {
  const Format format = inputs.format();
  for (int i = 0; i < 200; ++i) {
    const double x = inputs.sign() * inputs.anyMagnitude();
    inputs.add(x, inputs.anyMagnitude());
    inputs.add(x, x * inputs.magnitude(-2, 1));
    inputs.add(-x * inputs.magnitude(-format.precision, 0), x);
    const double huge = inputs.magnitude(format.emax - 1, format.emax);
    inputs.add(huge, huge * inputs.uniform(-1, 1));
    const double tiny = inputs.magnitude(format.emin - format.precision + 1, format.emin + 1);
    inputs.add(tiny, tiny * inputs.uniform(-2, 2));
  }
}

constexpr Function kCbrt{.name = "cbrt",
                         .host = viaLibm<std::cbrt>,
                         .precise = viaMpfr<mpfr_cbrt>,
                         .accuracy = {.f16 = 2, .f32 = 2, .f64 = 2, .embeddedF32 = 4},
                         .prescribed = atEdge,
                         .relaxed = {relaxedDerived},
                         .inputs = rootInputs};

constexpr Function kHypot{.name = "hypot",
                          .shape = kBinary,
                          .host = [](const Point& p) { return std::hypot(p.x, p.y); },
                          .precise = viaMpfr<mpfr_hypot>,
                          .accuracy = {.f16 = 2, .f32 = 4, .f64 = 4, .embeddedF16 = 3},
                          .prescribed = atEitherEdge,
                          .relaxed = {.practical = practicalHypot},
                          .inputs = hypotInputs};

constexpr Function kPow{.name = "pow",
                        .shape = kBinary,
                        .host = power,
                        .precise = viaMpfr<mpfr_pow>,
                        .accuracy = kPowerAccuracy,
                        .prescribed = [](const Point& p) { return atEitherEdge(p) || p.x == 1; },
                        .interior = alternatingOrNan<kMagnitudeOfPower>,
                        .relaxed = {relaxedPower, powerByLogarithm},
                        .splitsAtOne = true,
                        .inputs = powerInputs};

constexpr Function kPown{
    .name = "pown",
    .shape = kWithExponent,
    .host = power,
    .precise = viaMpfr<mpfr_pow_si>,
    .accuracy = kPowerAccuracy,
    .prescribed = [](const Point& p) { return p.x == 0 || p.y == 0; },
    .interior = [](const Box& box, Image& image) { includeAlternatingSigns(kMagnitudeOfPower, box, image); },
    .relaxed = {relaxedPower, powerByLogarithm},
    .inputs = powerInputs};

constexpr Function kRootn{.name = "rootn",
                          .shape = kWithExponent,
                          .host = rootn,
                          .precise = viaMpfr<mpfr_rootn_si>,
                          .accuracy = kPowerAccuracy,
                          .prescribed = atZero,
                          .interior = alternatingOrNan<kMagnitudeOfRoot>,
                          .relaxed = {relaxedDerived},
                          .inputs = rootnInputs};

}  // namespace

constexpr Function kSqrt{.name = "sqrt",
                         .host = viaLibm<std::sqrt>,
                         .precise = viaMpfr<mpfr_sqrt>,
                         .accuracy = {.f16 = 1.5, .f32 = 3, .f64 = kCorrectlyRounded, .embeddedF32 = 4},
                         .prescribed = atEdge,
                         .relaxed = {.hasNativeForm = true},
                         .roundedOnRequest = true,
                         .inputs = rootInputs};

constexpr Function kRsqrt{.name = "rsqrt",
                          .host = [](const Point& p) { return 1 / std::sqrt(p.x); },
                          .precise = viaMpfr<mpfr_rec_sqrt>,
                          .accuracy = {.f16 = 1, .f32 = 2, .f64 = 2, .embeddedF32 = 4},
                          .prescribed = atZero,
                          .relaxed = {.hasNativeForm = true},
                          .inputs = rootInputs};

constexpr Function kPowr{.name = "powr",
                         .shape = kBinary,
                         .host = powr,
                         .precise = viaMpfr<mpfr_powr>,
                         .accuracy = kPowerAccuracy,
                         .prescribed = [](const Point& p) { return p.x == 0 || p.x == 1 || p.y == 0; },
                         .relaxed = {relaxedPower, powerByLogarithm},
                         .splitsAtOne = true,
                         .inputs = powerInputs};

std::vector<Builtin> powerFamily() {
  return declareAll(Section::Math, {&kSqrt, &kRsqrt, &kCbrt, &kHypot, &kPow, &kPown, &kPowr, &kRootn});
}

}  // namespace clv::builtins::math
