// Prescribed results, undefined arguments, and the freedoms that devices and build options bring.
#include <cmath>
#include <set>

#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"
#include "tests/reference/builtins/math_support.h"

namespace clv::builtins::math_test {
namespace {

struct Case {
  const char* name;
  std::vector<double> arguments, results;
};

void expectExactly(const Case& one, Scalar type, unsigned width = 1) {
  const Overload overload(one.name, type, width);
  const Signature& signature = overload.signature();
  const std::vector<Lane> lanes = overload.at(one.arguments);
  for (size_t i = 0; i < one.results.size(); ++i) {
    SCOPED_TRACE(std::string(one.name) + " of " + std::string(nameOf(type)) + show(one.arguments));
    if (isFloat((i < signature.result.lanes ? signature.result : *signature.secondResult).scalar)) {
      EXPECT_EQ(show(floatsOf(formatOf(type), lanes[i])), show(FloatSet::of(one.results[i])));
    } else {
      EXPECT_EQ(lanes[i], Lane::exact(static_cast<int64_t>(one.results[i]) & maskOf(32)));
    }
  }
}

void expectInEachType(const std::vector<Case>& cases, unsigned width = 1) {
  for (const Case& one : cases) {
    for (Scalar type : kFloatTypes) expectExactly(one, type, width);
  }
}

TEST(MathEdgeCases, OddFunctionsKeepTheSignOfZero) {
  for (const char* name : {"asin", "asinh", "asinpi", "atan",  "atanh", "atanpi", "cbrt", "ceil",
                           "erf",  "expm1", "floor",  "log1p", "rint",  "round",  "sign", "sin",
                           "sinh", "sinpi", "sqrt",   "tan",   "tanh",  "tanpi",  "trunc"}) {
    expectInEachType({{name, {0.0}, {0.0}}, {name, {-0.0}, {-0.0}}});
  }
}

// clang-format off
TEST(MathEdgeCases, AnnexF) {
  expectInEachType({
      {"acos", {1}, {0.0}}, {"acos", {1.5}, {kNan}}, {"asin", {-1.5}, {kNan}},
      {"atan2", {-0.0, 0.0}, {-0.0}}, {"atan2", {0.0, 3}, {0.0}}, {"atan2", {-3, kInf}, {-0.0}},
      {"cos", {-0.0}, {1}}, {"cos", {kInf}, {kNan}}, {"sin", {-kInf}, {kNan}}, {"tan", {kInf}, {kNan}},
      {"acosh", {1}, {0.0}}, {"acosh", {0.5}, {kNan}}, {"acosh", {kInf}, {kInf}}, {"asinh", {-kInf}, {-kInf}},
      {"atanh", {-1}, {-kInf}}, {"atanh", {2}, {kNan}}, {"cosh", {0.0}, {1}}, {"cosh", {-kInf}, {kInf}},
      {"sinh", {-kInf}, {-kInf}}, {"tanh", {-kInf}, {-1}},
      {"exp", {-0.0}, {1}}, {"exp", {-kInf}, {0.0}}, {"exp2", {0.0}, {1}}, {"exp2", {-kInf}, {0.0}},
      {"expm1", {-kInf}, {-1}}, {"log", {-0.0}, {-kInf}}, {"log", {1}, {0.0}}, {"log", {-1}, {kNan}},
      {"log2", {1}, {0.0}}, {"log10", {1}, {0.0}}, {"log1p", {-1}, {-kInf}}, {"log1p", {-2}, {kNan}},
      {"logb", {0.0}, {-kInf}}, {"logb", {-kInf}, {kInf}}, {"ilogb", {-kInf}, {INT32_MAX}},
      {"hypot", {-3, 0.0}, {3}}, {"hypot", {kNan, -kInf}, {kInf}}, {"sqrt", {-1}, {kNan}},
      {"pow", {-0.0, -3}, {-kInf}}, {"pow", {-0.0, -2}, {kInf}}, {"pow", {-0.0, 3}, {-0.0}},
      {"pow", {-0.0, 0.5}, {0.0}}, {"pow", {-1, kInf}, {1}}, {"pow", {1, kNan}, {1}}, {"pow", {1, 7}, {1}},
      {"pow", {kNan, -0.0}, {1}}, {"pow", {-2, 0.5}, {kNan}}, {"pow", {0.5, kInf}, {0.0}},
      {"pow", {-2, -kInf}, {0.0}}, {"pow", {-kInf, -3}, {-0.0}}, {"pow", {kInf, -1}, {0.0}},
      {"erf", {-kInf}, {-1}}, {"erfc", {-kInf}, {2}}, {"erfc", {kInf}, {0.0}},
      {"lgamma", {1}, {0.0}}, {"lgamma", {2}, {0.0}}, {"lgamma", {-3}, {kInf}}, {"lgamma", {-kInf}, {kInf}},
      {"tgamma", {-0.0}, {-kInf}}, {"tgamma", {-2}, {kNan}}, {"tgamma", {-kInf}, {kNan}},
      {"fmod", {-0.0, 2}, {-0.0}}, {"fmod", {3, 0.0}, {kNan}}, {"fmod", {-3, kInf}, {-3}},
      {"fmax", {kNan, -2}, {-2}}, {"fmin", {2, kNan}, {2}}, {"fma", {kInf, 0.0, 1}, {kNan}},
      {"copysign", {2, -kNan}, {-2}}});
}

TEST(MathEdgeCases, BeyondC99) {
  expectInEachType({
      {"acospi", {1}, {0.0}}, {"acospi", {-2}, {kNan}}, {"asinpi", {2}, {kNan}}, {"atanpi", {-kInf}, {-0.5}},
      {"atan2pi", {-0.0, -0.0}, {-1}}, {"atan2pi", {-0.0, 0.0}, {-0.0}}, {"atan2pi", {0.0, -2}, {1}},
      {"atan2pi", {-2, 0.0}, {-0.5}}, {"atan2pi", {2, -kInf}, {1}}, {"atan2pi", {-2, kInf}, {-0.0}},
      {"atan2pi", {kInf, 2}, {0.5}}, {"atan2pi", {-kInf, -kInf}, {-0.75}}, {"atan2pi", {kInf, kInf}, {0.25}},
      {"ceil", {-0.5}, {-0.0}}, {"rint", {-0.5}, {-0.0}}, {"round", {-0.25}, {-0.0}}, {"trunc", {-0.5}, {-0.0}},
      {"cospi", {-0.0}, {1}}, {"cospi", {1.5}, {0.0}}, {"cospi", {-0.5}, {0.0}}, {"cospi", {kInf}, {kNan}},
      {"sinpi", {3}, {0.0}}, {"sinpi", {-3}, {-0.0}}, {"sinpi", {-2}, {-0.0}}, {"sinpi", {kInf}, {kNan}},
      {"tanpi", {2}, {0.0}}, {"tanpi", {-2}, {-0.0}}, {"tanpi", {3}, {-0.0}}, {"tanpi", {-3}, {0.0}},
      {"tanpi", {2.5}, {kInf}}, {"tanpi", {1.5}, {-kInf}}, {"tanpi", {-0.5}, {-kInf}},
      {"exp10", {-kInf}, {0.0}}, {"exp10", {kInf}, {kInf}}, {"fdim", {1, kNan}, {kNan}},
      {"fmod", {0.0, kNan}, {kNan}}, {"frexp", {-kInf}, {-kInf, 0}}, {"frexp", {kNan}, {kNan, 0}},
      {"fract", {-0.0}, {-0.0, -0.0}}, {"fract", {kInf}, {0.0, kInf}}, {"fract", {-kInf}, {-0.0, -kInf}},
      {"fract", {kNan}, {kNan, kNan}}, {"modf", {-kInf}, {-0.0, -kInf}}, {"modf", {-2}, {-0.0, -2}},
      {"lgamma_r", {-0.0}, {kInf, 0}}, {"lgamma_r", {-2}, {kInf, 0}}, {"pow", {-0.0, -kInf}, {kInf}},
      {"pown", {kNan, 0}, {1}}, {"pown", {-0.0, -3}, {-kInf}}, {"pown", {-0.0, -2}, {kInf}},
      {"pown", {-0.0, 2}, {0.0}}, {"pown", {-0.0, 3}, {-0.0}},
      {"powr", {3, -0.0}, {1}}, {"powr", {-0.0, -3}, {kInf}}, {"powr", {-0.0, -kInf}, {kInf}},
      {"powr", {-0.0, 3}, {0.0}}, {"powr", {1, 9}, {1}}, {"powr", {-1, 2}, {kNan}}, {"powr", {0.0, 0.0}, {kNan}},
      {"powr", {kInf, 0.0}, {kNan}}, {"powr", {1, kInf}, {kNan}}, {"powr", {1, kNan}, {kNan}},
      {"powr", {kNan, 0.0}, {kNan}},
      {"remquo", {kInf, 1}, {kNan, 0}}, {"remquo", {1, 0.0}, {kNan, 0}}, {"remquo", {1, kNan}, {kNan, 0}},
      {"rootn", {-0.0, -3}, {-kInf}}, {"rootn", {-0.0, -2}, {kInf}}, {"rootn", {-0.0, 2}, {0.0}},
      {"rootn", {-0.0, 3}, {-0.0}}, {"rootn", {-8, 2}, {kNan}}, {"rootn", {1, 0}, {kNan}}});
  expectInEachType({
      {"normalize", {0.0, -0.0}, {0.0, -0.0}}, {"normalize", {kInf, kNan}, {kNan, kNan}},
      {"length", {1, -kInf}, {kInf}}, {"distance", {kInf, 1, kInf, 2}, {kNan}}, {"dot", {1, kNan, 1, 1}, {kNan}}}, 2);
}

TEST(MathEdgeCases, ExactFunctions) {
  expectInEachType({
      {"fract", {-1.25}, {0.75, -2}}, {"fract", {-3}, {0.0, -3}}, {"frexp", {-12}, {-0.75, 4}},
      {"frexp", {0x1p-24}, {0.5, -23}}, {"ilogb", {0.75}, {-1}}, {"ilogb", {0x1p-24}, {-24}},
      {"remquo", {-7, 2}, {1, -4}}, {"remquo", {5, -2}, {1, -2}}, {"remquo", {127, 1}, {0.0, 127}},
      {"maxmag", {-3, 2}, {-3}}, {"maxmag", {-2, 2}, {2}}, {"maxmag", {kNan, -2}, {-2}},
      {"minmag", {-3, 2}, {2}}, {"minmag", {2, -2}, {-2}}, {"nextafter", {0.0, -0.0}, {-0.0}},
      {"clamp", {5, 1, 2}, {2}}, {"clamp", {kNan, 1, 2}, {1}}, {"clamp", {-5, 0.0, 2}, {0.0}},
      {"max", {-1, 2}, {2}}, {"min", {-1, 2}, {-1}}, {"sign", {-7}, {-1}},
      {"step", {1, 0.5}, {0.0}}, {"step", {1, 1}, {1}}, {"step", {kNan, 0.0}, {1}}});
}
// clang-format on

TEST(MathEdgeCases, TheEndsOfEachFormat) {
  for (Scalar type : kFloatTypes) {
    const Format format = formatOf(type);
    const double least = leastSubnormal(format), belowOne = 1 - powerOfTwo(-format.precision);
    expectExactly({"nextafter", {-0.0, 1}, {least}}, type);
    expectExactly({"nextafter", {-least, 1}, {-0.0}}, type);
    expectExactly({"nextafter", {1, 0}, {belowOne}}, type);
    expectExactly({"nextafter", {greatestFinite(format), kInf}, {kInf}}, type);
    expectExactly({"nextafter", {kInf, 0}, {greatestFinite(format)}}, type);
    expectExactly({"fract", {-least}, {belowOne, -1}}, type);
  }
}

FloatSet inFloat(const char* name, const std::vector<double>& arguments, const FloatMode& mode = {}) {
  return Overload(name, Scalar::F32, 1, mode).allowedAt(arguments);
}

Lane laneInFloat(const char* name, const std::vector<double>& arguments, const FloatMode& mode = {}) {
  return Overload(name, Scalar::F32, 1, mode).at(arguments)[0];
}

std::string range(double lo, double hi) { return show(FloatSet::between(kF32, lo, hi)); }

TEST(MathBounds, TheUlpIsThatOfTheExactResult) {
  EXPECT_EQ(show(inFloat("exp2", {1})), range(2 - 3 * 0x1p-23, 2 + 0x1p-22));
  EXPECT_EQ(show(inFloat("exp", {0x1p-100})), range(1 - 5 * 0x1p-24, 1 + 3 * 0x1p-23));
  EXPECT_EQ(show(inFloat("exp", {-0x1p-100})), range(1 - 3 * 0x1p-24, 1 + 0x1p-23));
  EXPECT_EQ(show(inFloat("exp", {-1e30})), range(-2 * 0x1p-149, 3 * 0x1p-149));
}

TEST(MathBounds, InfinityStandsForThePowerOfTwoAfterTheGreatestFloat) {
  const double ulp = 0x1p104;
  EXPECT_EQ(show(inFloat("exp2", {128})), range(0x1p128 - 3 * ulp, kInf));
  EXPECT_TRUE(inFloat("hypot", {0x1p128 - 4 * ulp, 1}).contains(kInf));
  EXPECT_FALSE(inFloat("hypot", {0x1p128 - 5 * ulp, 1}).contains(kInf));
  EXPECT_EQ(show(inFloat("exp2", {129})), show(setOf({kInf})));
}

TEST(MathBounds, AbsoluteOnesAdmitTheDefiningFormula) {
  EXPECT_EQ(show(inFloat("mix", {1, 3, 0.25})), range(1.5 - 1e-3, 1.5 + 1e-3));
  EXPECT_EQ(show(inFloat("smoothstep", {0, 4, 1})), range(0.15625 - 1e-5, 0.15625 + 1e-5));
  const FloatSet cancelled = inFloat("mix", {1e9, 1, 1});
  EXPECT_TRUE(cancelled.contains(0.0) && cancelled.contains(1) && cancelled.hi < 400);
  const FloatSet overflowed = Overload("dot", Scalar::F32, 2).allowedAt({0x1p64, 0x1p64, 0x1p64, -0x1p64});
  EXPECT_TRUE(overflowed.nan && overflowed.contains(0.0));
}

TEST(MathBounds, MadIsFusedOrRoundedTwiceOnlyInFullProfileFloat) {
  const double a = 1 + 0x1p-23;
  const FloatSet allowed = inFloat("mad", {a, a, -(1 + 0x1p-22)});
  EXPECT_TRUE(allowed.contains(0.0) && allowed.hi == 0x1p-46);
  EXPECT_EQ(laneInFloat("mad", {2, 3, 4}), Lane::exact(encode(kF32, 10)));
  const Lane unbounded = Lane::unknown(Cause::NoAccuracyBound);
  EXPECT_EQ(laneInFloat("mad", {2, 3, 4}, {.embedded = true}), unbounded);
  EXPECT_EQ(Overload("mad", Scalar::F64).at({2, 3, 4})[0], unbounded);
}

TEST(MathBounds, SomeHaveNone) {
  const Lane unbounded = Lane::unknown(Cause::NoAccuracyBound);
  EXPECT_EQ(laneInFloat("native_exp", {0}), unbounded);
  EXPECT_EQ(laneInFloat("native_divide", {6, 3}), unbounded);
  EXPECT_EQ(Overload("mix", Scalar::F64).at({1, 2, 0.5})[0], unbounded);
  EXPECT_EQ(laneInFloat("length", {1}, {.embedded = true}), unbounded);
  EXPECT_EQ(Overload("lgamma_r", Scalar::F32).at({-0.5}), (std::vector{unbounded, Lane::exact(0xffffffff)}));
}

TEST(MathFreedoms, IntegerResults) {
  EXPECT_EQ(laneInFloat("ilogb", {0}), intRange(32, 0x80000000, 0x80000001));
  EXPECT_EQ(laneInFloat("ilogb", {kNan}), intRange(32, 0x7fffffff, 0x80000000));
  EXPECT_EQ(Overload("remquo", Scalar::F32).at({133, 1})[1], intRange(32, 5, 133));
}

TEST(MathFreedoms, ZerosTieAndSignallingNansMayBeKept) {
  EXPECT_EQ(show(inFloat("max", {-0.0, 0.0})), show(setOf({0.0, -0.0})));
  const Lane signalling = Lane::exact(0x7f800001), two = Lane::exact(encode(kF32, 2));
  EXPECT_EQ(show(floatsOf(kF32, Overload("fmin", Scalar::F32)({signalling, two})[0])),
            show(setOf({2, kNan})));
  const Lane anyNan = Overload("nan", Scalar::U32).at({5})[0];
  EXPECT_EQ(show(floatsOf(kF32, anyNan)), show(setOf({kNan})));
  EXPECT_EQ(show(floatsOf(kF32, Overload("copysign", Scalar::F32)({two, anyNan})[0])), show(setOf({-2, 2})));
}

TEST(MathFreedoms, Flushing) {
  const FloatMode flushing{.f32 = {.mayFlush = true}};
  EXPECT_FALSE(inFloat("exp2", {-130}).contains(0.0));
  EXPECT_TRUE(inFloat("exp2", {-130}, flushing).contains(-0.0));
  EXPECT_TRUE(inFloat("half_exp2", {-130}).contains(0.0));
  EXPECT_TRUE(inFloat("log", {0x1p-140}, flushing).contains(-kInf));
  EXPECT_EQ(show(inFloat("floor", {-0x1p-140}, flushing)), show(setOf({-1, 0.0, -0.0})));
  EXPECT_EQ(show(inFloat("ldexp", {1 - 0x1p-24, -126}, flushing)), show(setOf({0x1p-126, 0.0, -0.0})));
  EXPECT_EQ(show(inFloat("ldexp", {1, -126}, flushing)), show(setOf({0x1p-126})));
  EXPECT_TRUE(inFloat("nextafter", {0.0, -1}, flushing).contains(-0x1p-126));
  EXPECT_EQ(show(inFloat("exp", {-kInf}, flushing)), show(setOf({0.0})));
}

TEST(MathFreedoms, TheEmbeddedProfileAndRoundedRoots) {
  EXPECT_EQ(show(inFloat("sqrt", {9}, {.embedded = true})), range(3 - 4 * 0x1p-22, 3 + 4 * 0x1p-22));
  EXPECT_EQ(show(inFloat("sqrt", {2}, {.correctlyRoundedDivideSqrt = true})), show(setOf({std::sqrt(2.0F)})));
  const FloatMode truncating{.f32 = {.truncates = true}, .embedded = true};
  EXPECT_EQ(show(inFloat("fdim", {1, 0x1p-30}, truncating)), range(1 - 0x1p-24, 1));
  EXPECT_EQ(laneInFloat("log", {0}, {.f32 = {.infNan = false}}), Lane::unknown(Cause::ImplementationDefined));
}

TEST(MathFreedoms, UnsafeOptimisations) {
  const FloatMode relaxed{.unsafeMath = true, .languageVersion = 200};
  const Lane unbounded = Lane::unknown(Cause::NoAccuracyBound);
  EXPECT_EQ(show(inFloat("sin", {0}, relaxed)), range(-0x1p-11, 0x1p-11));
  EXPECT_EQ(laneInFloat("sin", {4}, relaxed), unbounded);
  EXPECT_EQ(show(inFloat("log", {1}, relaxed)), range(-0x1p-21, 0x1p-21));
  EXPECT_EQ(inFloat("exp2", {10}, relaxed).lo, 1024 - 23 * 0x1p-14);
  EXPECT_TRUE(inFloat("expm1", {0x1p-30}, relaxed).contains(0.0));
  EXPECT_EQ(laneInFloat("exp", {-kInf}, relaxed), unbounded);
  EXPECT_EQ(laneInFloat("exp", {1}, {.unsafeMath = true}), unbounded);
  EXPECT_EQ(laneInFloat("floor", {1.5}, {.unsafeMath = true}), Lane::exact(encode(kF32, 1)));
  EXPECT_EQ(laneInFloat("log", {0}, {.finiteOnly = true}), Lane::voided(Cause::OutsideDomain));
  EXPECT_EQ(show(inFloat("sin", {0}, {.noSignedZeros = true})), show(setOf({0.0, -0.0})));
}

TEST(MathFreedoms, RelaxedIdentitiesKeepTheirCancellation) {
  const FloatMode relaxed{.unsafeMath = true, .languageVersion = 200};
  // log2 may be 2^-21 off near 1, and this exponent makes that a factor of 2^(1/8).
  const FloatSet power = inFloat("pow", {1, 0x1p18}, relaxed);
  EXPECT_NEAR(power.hi, std::exp2(0.125), 1e-4);
  const FloatSet cube = inFloat("pown", {-2, 3}, relaxed);
  EXPECT_TRUE(cube.contains(-8) && cube.lo > -8.01 && cube.hi < -7.99) << show(cube);
  const FloatSet tangent = inFloat("tan", {0}, relaxed);
  EXPECT_NEAR(tangent.hi, 0x1p-11, 1e-6);
}

TEST(MathFreedoms, OnlyFormulasContractWithAProduct) {
  const Lane a = Lane::exact(encode(kF32, 1 + 0x1p-23)), rounded = Lane::exact(encode(kF32, 1 + 0x1p-22));
  const Lane product = floatBinary(FloatOp::Mul, kF32, {}, a, a);
  EXPECT_TRUE(floatsOf(kF32, Overload("distance", Scalar::F32)({product, rounded})[0]).contains(0x1p-46));
  EXPECT_EQ(Overload("fdim", Scalar::F32)({product, rounded})[0], Lane::exact(0));
  EXPECT_EQ(Overload("fabs", Scalar::F32)({product})[0], rounded);
}

TEST(MathDomains, UndefinedArgumentsVoidTheResult) {
  const std::vector<Case> cases{{"clamp", {0, 2, 1}},      {"max", {1, kInf}},
                                {"min", {kNan, 1}},        {"mix", {0, 1, 1.5}},
                                {"smoothstep", {1, 1, 0}}, {"smoothstep", {0, 1, kNan}},
                                {"half_sin", {65537}},     {"fast_normalize", {0x1p65}}};
  for (const Case& one : cases)
    EXPECT_EQ(laneInFloat(one.name, one.arguments), Lane::voided(Cause::OutsideDomain)) << one.name;
  const Lane zero = Lane::exact(0), straddling = laneOf(kF32, FloatSet::between(kF32, 0.5, 1.5));
  EXPECT_EQ(Overload("mix", Scalar::F32)({zero, zero, straddling})[0],
            Lane::voided(Cause::PossiblyUndefined));
}

TEST(MathDomains, LanesKeepToThemselves) {
  const Lane one = Lane::exact(encode(kF32, 1)), unset = Lane::voided(Cause::Uninitialised, 7);
  const Lane unknown = Lane::unknown(Cause::AtomicOrder, 8);
  EXPECT_EQ(Overload("fmax", Scalar::F32, 3)({one, unknown, unknown, one, one, unset}),
            (std::vector{one, unknown, unset}));
  const std::vector<Lane> crossed =
      Overload("cross", Scalar::F32, 4)({one, one, one, unset, one, one, one, unset});
  EXPECT_TRUE(isPinned(crossed[0], Scalar::F32));
  EXPECT_EQ(crossed[3], Lane::exact(0));
}

TEST(GeometricEdgeCases, InfiniteAndTinyVectors) {
  const Overload normalize("normalize", Scalar::F32, 2), fast("fast_normalize", Scalar::F32, 2);
  EXPECT_EQ(normalize.at({-kInf, 5}), normalize.at({-1, 0}));
  EXPECT_FALSE(normalize.allowedAt({0x1p-70, 0}).contains(0x1p-70));
  EXPECT_TRUE(fast.allowedAt({0x1p-70, 0}).contains(0x1p-70));
  EXPECT_FALSE(normalize.allowedAt({-0.0, 0}).positiveZero);
  EXPECT_TRUE(fast.allowedAt({-0.0, 0}).positiveZero);
  EXPECT_EQ(fast.allowedAt({3, 0}).lo, 1 - 8194 * 0x1p-24);
  EXPECT_TRUE(Overload("fast_length", Scalar::F32, 2).allowedAt({0x1p70, 1}).contains(kInf));
  EXPECT_EQ(Overload("fast_distance", Scalar::F32, 2).allowedAt({4, 5, 1, 1}).hi, 5 + 8195 * 0x1p-21);
}

TEST(MathDeclarations, ScalarsAreBroadcast) {
  const ValueType scalar{Scalar::F32, 1}, pair{Scalar::F32, 2};
  const Signature signature{.result = pair, .parameters = {scalar, pair}};
  const Builtin& step = *findBuiltin("step");
  const std::vector<Signature> signatures = step.signatures();
  EXPECT_NE(std::find(signatures.begin(), signatures.end(), signature), signatures.end());
  const Lane one = Lane::exact(encode(kF32, 1)), zero = Lane::exact(0);
  const std::array edge{one, zero}, x{one, zero};
  std::array<Lane, 2> result;
  step.evaluate({signature, {}, std::array{edge.data(), x.data()}, result.data()});
  EXPECT_EQ(result, (std::array{one, zero}));
}

TEST(MathDeclarations, EverySectionIsWhole) {
  std::multiset<Section> sections;
  for (const Builtin& builtin : allBuiltins()) {
    std::set<Section> own;
    for (const Signature& signature : builtin.signatures())
      own.insert(declarationOf(builtin, signature).section);
    sections.insert(own.begin(), own.end());
  }
  EXPECT_EQ(sections.count(Section::Math), 67 + 14 + 14);
  EXPECT_EQ(sections.count(Section::Common), 9);
  EXPECT_EQ(sections.count(Section::Geometric), 8);
  EXPECT_EQ(findBuiltin("tan")->accuracy(Scalar::F16), "2.5 ulp");
  EXPECT_EQ(findBuiltin("length")->accuracy(Scalar::F32), "2.75 + 0.5n ulp");
}

TEST(MathDeclarations, GiveTheBoundForFloatAsANumberToo) {
  for (const Builtin& builtin : allBuiltins()) {
    if (builtin.section != Section::Math) continue;
    const std::string text = builtin.accuracy ? builtin.accuracy(Scalar::F32) : "exact";
    EXPECT_EQ(builtin.floatUlps, text.ends_with(" ulp") ? std::optional(std::stod(text)) : std::nullopt)
        << builtin.name;
    EXPECT_GE(builtin.floatUlps.value_or(1), 1) << builtin.name;
  }
}

}  // namespace
}  // namespace clv::builtins::math_test
