// Math Functions: those that are exact or correctly rounded.
#include "reference/builtins/lanewise.h"
#include "reference/builtins/math_families.h"
#include "reference/numeric/float_ops.h"

namespace clv::builtins::math {
namespace {

constexpr Shape kToInt{.intResult = true}, kWithScalarSecond{.arity = 2, .broadcast = 0b10};

double greatestBelowOne(Format format) { return 1 - epsilonOf(format) / 2; }

double fract(const Point& p) {
  if (isEdge(p.x)) return std::isnan(p.x) ? kNan : std::copysign(0, p.x);
  return std::min(p.x - std::floor(p.x), greatestBelowOne(p.format));
}

double fractionOf(const Point& p) { return std::copysign(std::isinf(p.x) ? 0 : p.x - std::trunc(p.x), p.x); }

double significandOf(const Point& p) {
  int exponent = 0;
  return std::frexp(p.x, &exponent);
}

double ilogb(const Point& p) {
  if (p.x == 0) return -kGreatestInt;
  return std::isfinite(p.x) ? std::logb(p.x) : kGreatestInt;
}

double maxmag(const Point& p) {
  if (std::abs(p.x) > std::abs(p.y)) return p.x;
  return std::abs(p.y) > std::abs(p.x) ? p.y : std::fmax(p.x, p.y);
}

double minmag(const Point& p) {
  if (std::abs(p.x) < std::abs(p.y)) return p.x;
  return std::abs(p.y) < std::abs(p.x) ? p.y : std::fmin(p.x, p.y);
}

double nextafter(const Point& p) {
  if (std::isnan(p.x) || std::isnan(p.y)) return kNan;
  if (p.x == p.y) return p.y;
  const double next = neighbour(p.format, p.x, p.y);
  return next == 0 ? std::copysign(0, p.x) : next;
}

// A zero has the sign of x, whatever the host makes of it.
double remainder(const Point& p) {
  const double result = std::remainder(p.x, p.y);
  return result == 0 ? std::copysign(0, p.x) : result;
}

// The low bits of the quotient that goes with the remainder, with its sign.
double quotientBits(const Point& p, unsigned bits) {
  if (isEdge(p.x) || isEdge(p.y)) return 0;
  Big<53> rest;
  long quotient = 0;
  mpfr_remquo(rest, &quotient, Big<53>(p.x), Big<53>(p.y), MPFR_RNDN);
  return static_cast<double>(quotient % (1L << bits));
}

// Encloses |x / y| over the box, with room for the rounding of this division and of a sum.
Span quotientsOf(const Box& box) {
  return {box.x.leastMagnitude() / box.y.greatestMagnitude() * (1 - 0x1p-50),
          box.x.greatestMagnitude() / box.y.leastMagnitude() * (1 + 0x1p-50)};
}

// Whether the quotient may pass a whole number less `offset`, where a remainder jumps.
bool quotientJumps(const Box& box, double offset) {
  if (isEdge(box.x.lo) || isEdge(box.y.lo)) return false;
  const Span quotients = quotientsOf(box);
  return quotients.hi > 0x1p50 || std::floor(quotients.lo + offset) != std::floor(quotients.hi + offset);
}

// x - y * trunc(x / y), or rint for a remainder. Its relaxed quotient may fall on either side of a jump
// nearby.
template <bool IsNearest>
Tolerance practicalRemainder(const Box& box, Tolerance table) {
  if (box.x.lo == 0 || box.y.lo == 0) return table;
  const double slack = 8 * epsilonOf(box.format), offset = IsNearest ? 0.5 : 0;
  const Span quotients = quotientsOf(box);
  const bool isSettled = quotients.hi * slack < 1 && std::floor(quotients.lo * (1 - slack) + offset) ==
                                                         std::floor(quotients.hi * (1 + slack) + offset);
  const bool isDivisible = box.y.greatestMagnitude() < 1 / leastNormal(box.format);
  return toleranceIf(isSettled && isDivisible,
                     {.absolute = 2 * epsilonOf(box.format) * box.x.greatestMagnitude()});
}

void fmodInterior(const Box& box, Image& image) {
  if (!quotientJumps(box, 0)) return;
  const double belowDivisor = neighbour(box.format, box.y.greatestMagnitude(), 0);
  image.include(std::copysign(0, box.x.lo));
  image.include(std::copysign(std::min(box.x.greatestMagnitude(), belowDivisor), box.x.lo));
}

void remainderInterior(const Box& box, Image& image) {
  if (!quotientJumps(box, 0.5)) return;
  image.include(std::min(box.x.greatestMagnitude(), box.y.greatestMagnitude() / 2));
  image.mirror();
}

void quotientInterior(const Box& box, Image& image) {
  if (!quotientJumps(box, 0.5) || quotientsOf(box).hi < 127) return;
  image.include(0);
  image.include(std::copysign(std::min(std::ceil(quotientsOf(box).hi), kGreatestInt), box.x.lo * box.y.lo));
}

// Where the magnitudes may pass each other, the result jumps from one operand to the other.
void magnitudeInterior(const Box& box, Image& image) {
  if (box.x.leastMagnitude() <= box.y.greatestMagnitude() &&
      box.y.leastMagnitude() <= box.x.greatestMagnitude()) {
    for (double end : {box.x.lo, box.x.hi, box.y.lo, box.y.hi}) image.include(end);
  }
}

void roundingInputs(Inputs& inputs) {
  const double firstWhole = 1 / epsilonOf(inputs.format());
  inputs.addAround({0.5, 1, 1.5, 2, 2.5, 3.5, firstWhole / 2, firstWhole, 2 * firstWhole, 0x1p31, 0x1p32,
                    0x1p63, epsilonOf(inputs.format()) / 4});
  for (int i = 0; i < 100; ++i) {
    const double whole = std::floor(inputs.magnitude(0, inputs.format().precision - 2));
    inputs.add(inputs.step(inputs.sign() * (whole + 0.5), i % 3 - 1));
  }
  inputs.addSweep(-4, 4, 100);
  inputs.addAnyMagnitude(200);
}

void exponentInputs(Inputs& inputs) {
  const Format format = inputs.format();
  for (int exponent = format.emin - format.precision + 1; exponent <= format.emin + 1; ++exponent) {
    for (int floats : {-1, 0, 1}) inputs.add(inputs.sign() * inputs.step(powerOfTwo(exponent), floats));
  }
  inputs.addAround({0.5, 1, 2, powerOfTwo(format.emax)});
  inputs.addAnyMagnitude(200);
}

void pairInputs(Inputs& inputs) {
  const Format format = inputs.format();
  for (int i = 0; i < 80; ++i) {
    const double x = inputs.anyMagnitude() * (i % 2 == 0 ? 1 : -1), close = inputs.step(x, i % 3 - 1);
    inputs.add(x, close);
    inputs.add(x, -close);
    inputs.add(x, inputs.anyMagnitude());
    inputs.add(x, x * inputs.magnitude(-format.precision - 1, 1) * (i % 4 < 2 ? 1 : -1));
    inputs.add(inputs.step(leastNormal(format), i % 5 - 2), inputs.uniform(-2, 2) * leastNormal(format));
  }
}

void remainderInputs(Inputs& inputs) {
  const Format format = inputs.format();
  const int least = format.emin - format.precision + 1;
  for (int i = 0; i < 160; ++i) {
    const auto add = [&](double x, double y) { inputs.add(i % 2 == 0 ? x : -x, i % 4 < 2 ? y : -y); };
    const double y = inputs.anyMagnitude(), subnormal = inputs.magnitude(least, format.emin);
    add(inputs.anyMagnitude(), y);
    add(y * inputs.uniform(0, 127), y);
    add(y * inputs.magnitude(7, format.precision + 10), y);
    add(inputs.anyMagnitude(), subnormal);
    add(subnormal * inputs.uniform(0, 9), subnormal);
    // Few enough bits for exact multiples and exact ties.
    const double simple = (2 * (i % 4) + 1) * powerOfTwo(inputs.whole(least + 1, format.emax - 8));
    add(inputs.step(simple * inputs.whole(1, 260) / 2, i % 3 - 1), simple);
    const double huge = inputs.magnitude(format.emax, format.emax);
    add(huge, inputs.magnitude(format.emax - 2, format.emax));
  }
}

void ldexpInputs(Inputs& inputs) {
  const Format format = inputs.format();
  const int least = format.emin - format.precision + 1, range = format.emax - least;
  for (int i = 0; i < 200; ++i) {
    const double x = inputs.anyMagnitude() * (i % 2 == 0 ? 1 : -1), exponent = std::logb(x);
    inputs.add(x, inputs.whole(least - 2, format.emin) - exponent);
    inputs.add(x, inputs.whole(format.emax - 1, format.emax + 1) - exponent);
    inputs.add(x, inputs.whole(-range - 2, range + 2));
    inputs.add(x, std::ldexp(inputs.uniform(-1, 1), 8 + i % 24));
    inputs.add(inputs.step(1 + i % 8 / 8.0, i % 3 - 1), least - 1 + i % 5);  // ties among subnormals
  }
}

void fmaInputs(Inputs& inputs) {
  const Format format = inputs.format();
  const int least = format.emin - format.precision + 1;
  for (int i = 0; i < 150; ++i) {
    const double sign = inputs.sign(), a = sign * inputs.magnitude(-3, 3), b = inputs.magnitude(-3, 3);
    inputs.add(a, b, inputs.step(-a * b, i % 3 - 1));  // all that is left is the product's tail
    inputs.add(a, b, inputs.magnitude(-2 * format.precision, format.precision));
    // A product that is a tie, which a tiny addend must break.
    const double odd = 1 + (2 * inputs.whole(0, 100) + 1) * epsilonOf(format);
    inputs.add(odd, 1.5, sign * inputs.magnitude(least, -format.precision - 2));
    const double huge = inputs.magnitude(format.emax, format.emax);
    inputs.add(huge, inputs.uniform(1, 2.5), -greatestFinite(format));
    const double tiny = inputs.magnitude(least, format.emin + 2);
    inputs.add(tiny, a, inputs.magnitude(least, format.emin));
    inputs.add(tiny, sign * inputs.magnitude(least, 0), i % 2 == 0 ? 0.0 : -0.0);
    const double any = inputs.anyMagnitude(), other = inputs.anyMagnitude();
    inputs.add(any, -other, inputs.anyMagnitude());
  }
}

constexpr Function rounding(std::string_view name, double (*host)(const Point&)) {
  return {.name = name, .host = host, .wholeResults = true, .inputs = roundingInputs};
}
constexpr Function kCeil = rounding("ceil", viaLibm<std::ceil>);
constexpr Function kFloor = rounding("floor", viaLibm<std::floor>);
constexpr Function kRint = rounding("rint", viaLibm<std::nearbyint>);
constexpr Function kRound = rounding("round", viaLibm<std::round>);
constexpr Function kTrunc = rounding("trunc", viaLibm<std::trunc>);

constexpr Function kFract{.name = "fract",
                          .host = fract,
                          .interior =
                              [](const Box& box, Image& image) {
                                if (std::floor(box.x.lo) == std::floor(box.x.hi)) return;
                                image.include(0);
                                image.include(greatestBelowOne(box.format));
                              },
                          .mayBeDerived = true,
                          .inputs = roundingInputs};

constexpr Function kModf{.name = "modf",
                         .host = fractionOf,
                         .interior =
                             [](const Box& box, Image& image) {
                               if (std::trunc(box.x.lo) == std::trunc(box.x.hi)) return;
                               image.include(std::copysign(0, box.x.lo));
                               image.include(std::copysign(greatestBelowOne(box.format), box.x.lo));
                             },
                         .inputs = roundingInputs};

constexpr Function kFrexp{.name = "frexp",
                          .host = significandOf,
                          .interior =
                              [](const Box& box, Image& image) {
                                if (std::logb(box.x.lo) == std::logb(box.x.hi)) return;
                                image.include(std::copysign(0.5, box.x.lo));
                                image.include(std::copysign(greatestBelowOne(box.format), box.x.lo));
                              },
                          .mayBeDerived = true,
                          .inputs = exponentInputs};
constexpr Function kExponentOfFrexp{
    .shape = kToInt,
    .host = [](const Point& p) { return isEdge(p.x) ? 0 : std::logb(p.x) + 1; },
    .mayBeDerived = true};

constexpr Function kLogb{.name = "logb",
                         .host = viaLibm<std::logb>,
                         .wholeResults = true,
                         .mayBeDerived = true,
                         .inputs = exponentInputs};

// FP_ILOGB0 and FP_ILOGBNAN may each be INT_MIN instead, which follows INT_MAX in a wrapping range.
constexpr Function kIlogb{.name = "ilogb",
                          .shape = kToInt,
                          .host = ilogb,
                          .alternatives =
                              [](const Point& p, const Context&, Image& image) {
                                if (p.x == 0) image.include(-kGreatestInt - 1);
                                if (std::isnan(p.x)) image.include(kGreatestInt + 1);
                              },
                          .mayBeDerived = true,
                          .inputs = exponentInputs};

constexpr Function kLdexp{.name = "ldexp",
                          .shape = {.arity = 2, .intExponent = true, .broadcast = 0b10},
                          .host = [](const Point& p) { return std::ldexp(p.x, static_cast<int>(p.y)); },
                          .precise = viaMpfr<mpfr_mul_2si>,
                          .prescribed = atEdge,
                          .inputs = ldexpInputs};

constexpr Function kCopysign{.name = "copysign",
                             .shape = kBinary,
                             .host = [](const Point& p) { return std::copysign(p.x, p.y); },
                             .inputs = pairInputs};

constexpr Function kFdim{.name = "fdim",
                         .shape = kBinary,
                         .host = [](const Point& p) { return std::fdim(p.x, p.y); },
                         .precise = viaMpfr<mpfr_dim>,
                         .prescribed = [](const Point& p) { return p.x <= p.y; },
                         .inputs = pairInputs};

constexpr Function kFma{.name = "fma",
                        .shape = {.arity = 3},
                        .host = [](const Point& p) { return std::fma(p.x, p.y, p.z); },
                        .precise = viaMpfr<mpfr_fma>,
                        .inputs = fmaInputs};

constexpr Function kFmax{.name = "fmax",
                         .shape = kWithScalarSecond,
                         .host = [](const Point& p) { return std::fmax(p.x, p.y); },
                         .selects = true,
                         .inputs = pairInputs};

constexpr Function kFmin{.name = "fmin",
                         .shape = kWithScalarSecond,
                         .host = [](const Point& p) { return std::fmin(p.x, p.y); },
                         .selects = true,
                         .inputs = pairInputs};

constexpr Function kMaxmag{
    .name = "maxmag", .shape = kBinary, .host = maxmag, .selects = true, .inputs = pairInputs};

constexpr Function kMinmag{.name = "minmag",
                           .shape = kBinary,
                           .host = minmag,
                           .interior = magnitudeInterior,
                           .selects = true,
                           .inputs = pairInputs};

// A device that flushes may step from zero straight to the least normal number.
constexpr Function kNextafter{.name = "nextafter",
                              .shape = kBinary,
                              .host = nextafter,
                              .alternatives =
                                  [](const Point& p, const Context& context, Image& image) {
                                    if (context.support.mayFlush && p.x == 0 && std::abs(p.y) > 0)
                                      image.include(std::copysign(leastNormal(p.format), p.y));
                                    if (p.x == p.y && context.mode.waivers.has(Contested::NextAfterEqualZero))
                                      image.include(p.x);
                                  },
                              .mayBeDerived = true,
                              .inputs = pairInputs};

constexpr Function kFmod{.name = "fmod",
                         .shape = kBinary,
                         .host = [](const Point& p) { return std::fmod(p.x, p.y); },
                         .interior = fmodInterior,
                         .relaxed = {.practical = practicalRemainder<false>},
                         .mayBeDerived = true,
                         .inputs = remainderInputs};

constexpr Function kRemainder{.name = "remainder",
                              .shape = kBinary,
                              .host = remainder,
                              .interior = remainderInterior,
                              .relaxed = {.practical = practicalRemainder<true>},
                              .mayBeDerived = true,
                              .inputs = remainderInputs};

// At least seven bits of the quotient, and perhaps all that an int holds.
constexpr Function kQuotientOfRemquo{
    .shape = {.arity = 2, .intResult = true},
    .host = [](const Point& p) { return quotientBits(p, 7); },
    .interior = quotientInterior,
    .alternatives = [](const Point& p, const Context&, Image& image) { image.include(quotientBits(p, 31)); },
    .mayBeDerived = true};

// A product and a sum that are each rounded in either direction.
Lane practicalMad(Format format, const Lane& product, const Lane& sum) {
  if (isOpaque(sum)) return sum;
  FloatSet set = floatsOf(format, sum);
  const FloatSet products = floatsOf(format, product);
  if (!set.isFinite() || !products.isFinite()) return Lane::unknown(Cause::NoAccuracyBound);
  const auto greatest = [](FloatInterval ends) { return std::max(-ends.lo, ends.hi); };
  const double error =
      epsilonOf(format) * (greatest(products.ends()) + greatest(set.ends())) + leastNormal(format);
  set.add(FloatSet::between(format, set.ends().lo - error, set.ends().hi + error));
  return laneOf(format, set);
}

Lane evaluateMad(const LaneCall& call) {
  const Format format = formatOf(call.type());
  const bool isBounded = format == kF32 && !call.mode.embedded;
  if (!isBounded && !call.mode.practical)
    return inherited(std::span(call.lanes).first(3)).value_or(Lane::unknown(Cause::NoAccuracyBound));
  const Lane product = floatBinary(FloatOp::Mul, format, call.mode, call[0], call[1]);
  Lane result = floatBinary(FloatOp::Add, format, call.mode, product, call[2]);
  if (!isBounded && !call.mode.unsafeMath) result = practicalMad(format, product, result);
  if (result.kind == Kind::Floats && call[0].isExact() && call[1].isExact() && call[2].isExact())
    result.flags |= Lane::kWithinBound;
  return result;
}

// The same inputs tell a fused mad from an unfused one.
Builtin mad() {
  Function function = kFma;
  function.name = "mad";
  Builtin builtin = declare(Section::Math, function);
  builtin.accuracy = [](Scalar type) {
    return type == Scalar::F32 ? "fused, or rounded twice" : describeUlps(kNoBound);
  };
  builtin.evaluate = eachLane(evaluateMad);
  builtin.isMultiplyAdd = true;
  return builtin;
}

// The code may or may not be placed in the NaN.
Builtin nan() {
  const auto signatures = [] {
    std::vector<Signature> all = signaturesOf({});
    for (Signature& signature : all)
      signature.parameters[0].scalar = unsignedOfBits(bitsOf(signature.result.scalar));
    return all;
  };
  const auto evaluateCall = [](const Call& call) {
    const Context context(formatOf(call.signature.result.scalar), call.mode);
    for (unsigned i = 0; i < call.signature.result.lanes; ++i) {
      const Lane& code = call.arguments[0][i];
      call.result[i] = code.isVoid() ? code : context.resultOf(FloatSet::of(kNan), true);
    }
  };
  // Codes that would make an infinity if they replaced the significand, or spill out of it.
  const auto hardInputs = [](const Signature& signature) {
    const Format format = formatOf(signature.result.scalar);
    std::vector<InputRow> rows{{0}, {maskOf(format.bits)}, {encode(format, kInfinity)}};
    for (unsigned bit = 0; bit < format.bits; ++bit) rows.push_back({uint64_t{1} << bit});
    return rows;
  };
  return {.name = "nan",
          .section = Section::Math,
          .signatures = signatures,
          .evaluate = evaluateCall,
          .hardInputs = hardInputs};
}

}  // namespace

constexpr Function kFabs{.name = "fabs", .host = viaLibm<std::fabs>};

std::vector<Builtin> exactFamily() {
  std::vector<Builtin> builtins =
      declareAll(Section::Math, {&kCeil, &kFloor, &kRint, &kRound, &kTrunc, &kFabs, &kCopysign, &kLogb,
                                 &kIlogb, &kLdexp, &kFdim, &kFmax, &kFmin, &kNextafter, &kFmod, &kRemainder});
  for (const Function* function : {&kMaxmag, &kMinmag})
    builtins.emplace_back(declare(Section::Math, *function)).languageVersion = 110;
  Function remquo = kRemainder;
  remquo.name = "remquo";
  builtins.push_back(declare(Section::Math, remquo, kQuotientOfRemquo));
  builtins.push_back(declare(Section::Math, kFract, kFloor));
  builtins.push_back(declare(Section::Math, kModf, kTrunc));
  builtins.push_back(declare(Section::Math, kFrexp, kExponentOfFrexp));
  builtins.emplace_back(declare(Section::Math, kFma)).isMultiplyAdd = true;
  builtins.push_back(mad());
  builtins.push_back(nan());
  return builtins;
}

}  // namespace clv::builtins::math
