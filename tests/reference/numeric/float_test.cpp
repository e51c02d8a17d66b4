#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "reference/numeric/float_general.h"
#include "tests/reference/numeric/lane_samples.h"
#include "tests/reference/numeric/mpfr_oracle.h"

namespace clv::test {
namespace {

using enum FloatOp;
constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr FloatMode kPlain;
constexpr FloatMode kFlushing{.f32 = {.mayFlush = true}};

Lane f32(double value) { return exactFloat(kF32, value); }
Lane f16(double value) { return exactFloat(kF16, value); }
Lane on32(FloatOp op, const Lane& a, const Lane& b, const FloatMode& mode = kPlain) {
  return floatBinary(op, kF32, mode, a, b);
}
Lane on16(FloatOp op, const Lane& a, const Lane& b) { return floatBinary(op, kF16, kPlain, a, b); }
FloatSet setOf(std::initializer_list<double> values) {
  FloatSet set;
  for (const double value : values) set.add(value);
  return set;
}

TEST(Format, EveryHalfSurvivesDecodingAndAscends) {
  EXPECT_EQ(decode(kF16, 0x3c00), 1);
  EXPECT_EQ(decode(kF16, 1), 0x1p-24);
  EXPECT_EQ(decode(kF16, 0xfbff), -65504);
  for (uint64_t bits = 1; bits <= 0x7c00; ++bits) {
    const double value = decode(kF16, bits);
    ASSERT_TRUE(value > decode(kF16, bits - 1) && oracleRound(kF16, value) == value) << bits;
    ASSERT_TRUE(encode(kF16, value) == bits && encode(kF16, -value) == (bits | 0x8000)) << bits;
  }
}

TEST(Format, RoundsAsMpfrDoes) {
  Sampler sampler(1);
  for (const Format format : {kF16, kF32}) {
    for (int i = 0; i < 10000; ++i) {
      const double base = decode(format, sampler.floatBits(format));
      const double tie = base + ulpAt(format, base) / 2;
      for (const double x :
           {tie, std::nextafter(tie, 0), std::nextafter(tie, kInf), decode(kF64, sampler.floatBits(kF64))}) {
        const auto rounding = static_cast<Rounding>(sampler.below(4));
        ASSERT_EQ(FloatSet::of(roundTo(format, x, rounding)), FloatSet::of(oracleRound(format, x, rounding)))
            << std::hexfloat << x;
      }
    }
  }
}

TEST(Format, TheUnitIsTheSmallerGapAtAPowerOfTwo) {
  EXPECT_EQ(ulpAt(kF32, 1), 0x1p-24);
  EXPECT_EQ(ulpAt(kF32, -1.0000000001), 0x1p-23);
  EXPECT_EQ(ulpAt(kF32, 0), 0x1p-149);
  EXPECT_EQ(ulpAt(kF32, 1e60), 0x1p104);
  EXPECT_EQ(ulpAt(kF64, 0), 0x1p-1074);
  EXPECT_EQ(ulpAt(kF16, 0x1p-14), 0x1p-24);
}

TEST(Arithmetic, ExactOperandsGiveTheCorrectlyRoundedResultAlone) {
  Sampler sampler(2);
  const FloatMode mode{.correctlyRoundedDivideSqrt = true};
  for (const Format format : {kF16, kF32, kF64}) {
    for (int i = 0; i < 20000; ++i) {
      const auto op = static_cast<FloatOp>(sampler.below(format == kF16 ? 3 : 4));
      const Lane a = Lane::exact(sampler.floatBits(format));
      const Lane b = Lane::exact(sampler.floatBits(format));
      const double expected = oracleBinary(op, format, decode(format, a.bits), decode(format, b.bits));
      const Lane result = floatBinary(op, format, mode, a, b);
      ASSERT_EQ(floatsOf(format, result), FloatSet::of(expected)) << std::hex << a.bits << ' ' << b.bits;
      ASSERT_NE(result.isExact(), std::isnan(expected));
    }
  }
}

TEST(Arithmetic, AProductInASumIsFusedOrNotAndNothingElse) {
  Sampler sampler(3);
  for (const Format format : {kF32, kF64}) {
    for (int i = 0; i < 20000; ++i) {
      const double x = decode(format, sampler.floatBits(format));
      const double y = decode(format, sampler.floatBits(format));
      const double product = oracleBinary(Mul, format, x, y);
      const double z = sampler.oneIn(4) ? product : decode(format, sampler.floatBits(format));
      const Lane result =
          floatBinary(Sub, format, kPlain, exactFloat(format, z),
                      floatBinary(Mul, format, kPlain, exactFloat(format, x), exactFloat(format, y)));
      const FloatSet expected = setOf({oracleBinary(Sub, format, z, product), oracleFma(format, -x, y, z)});
      ASSERT_TRUE(covers(result, laneOf(format, expected), floatType(format)))
          << std::hexfloat << x << ' ' << y << ' ' << z;
      // Only bounds are known for doubles that leave the range on the way.
      if (format == kF64 &&
          (std::isinf(z - product) || std::isinf(product) || std::abs(product) < kLeastSplitProduct))
        continue;
      ASSERT_EQ(floatsOf(format, result), expected) << std::hexfloat << x << ' ' << y << ' ' << z;
    }
  }
}

TEST(Arithmetic, ContractionReachesThroughNegationAndIdentitiesUnlessItIsOff) {
  const Lane x = f32(1 + 0x1p-12);
  const Lane square = on32(Mul, x, x);
  const Lane rounded = f32(1 + 0x1p-11);
  EXPECT_EQ(floatsOf(kF32, on32(Sub, square, square)), setOf({-0x1p-24, 0.0, 0x1p-24}));
  EXPECT_EQ(floatsOf(kF32, on32(Add, floatNegate(kF32, kPlain, square), rounded)), setOf({-0x1p-24, 0.0}));
  EXPECT_TRUE(floatsOf(kF32, on32(Sub, on32(Mul, square, f32(1)), rounded)).contains(0x1p-24));
  const Lane joined = join(Scalar::U32, square, intRange(32, rounded.bits - 1, rounded.bits));
  EXPECT_TRUE(floatsOf(kF32, on32(Sub, joined, rounded)).contains(0x1p-24));
  EXPECT_EQ(floatBinary(Sub, kF32, kPlain, square, rounded, Contraction::Off), f32(0));
  EXPECT_EQ(on32(Sub, floatBinary(Mul, kF32, kPlain, x, x, Contraction::Off), rounded), f32(0));
  EXPECT_FALSE(floatBinary(Sub, kF32, {.madEnable = true}, square, rounded, Contraction::Off).isExact());
}

TEST(Arithmetic, AQuotientNeedNotOverflowInAContractedSum) {
  const auto sum = [](double dividend, double addend, Contraction contraction) {
    const Lane quotient = floatBinary(Div, kF32, kPlain, f32(dividend), f32(0.375), contraction);
    return floatsOf(kF32, floatBinary(Add, kF32, kPlain, quotient, f32(addend), contraction));
  };
  EXPECT_TRUE(sum(0x1.8p126, -0x1p127, Contraction::Allowed).contains(0x1p127));
  EXPECT_TRUE(sum(0x1.8p127, -kInfinity, Contraction::Allowed).contains(-kInfinity));
  EXPECT_EQ(sum(0x1.8p127, -0x1p127, Contraction::Off), setOf({kInfinity}));
  EXPECT_EQ(sum(kInfinity, -0x1p127, Contraction::Allowed), setOf({kInfinity}));
}

// Whether `candidate` is within `ulps` of x / y, by the specification's unit.
bool isWithin(Format format, double x, double y, double candidate, double ulps) {
  const double below = std::abs(oracleBinary(Div, format, x, y, Rounding::TowardZero));
  const uint64_t bits = encode(format, below);
  const bool useGapBelow =
      bits > 0 && (below * std::abs(y) == std::abs(x) || below == greatestFinite(format));
  const double unit = useGapBelow ? below - decode(format, bits - 1) : decode(format, bits + 1) - below;
  Big error(0, 700);
  mpfr_div(error.get(), Big(x).get(), Big(y).get(), MPFR_RNDN);
  mpfr_sub_d(error.get(), error.get(), candidate, MPFR_RNDN);
  return mpfr_cmpabs(error.get(), Big(ulps * unit).get()) <= 0;
}

TEST(Arithmetic, AQuotientIsAllowedExactlyWhenItIsWithinTheBound) {
  Sampler sampler(4);
  for (const auto& [format, embedded, ulps] :
       {std::tuple{kF32, false, 2.5}, {kF32, true, 3.0}, {kF16, false, 1.0}}) {
    for (int i = 0; i < 3000; ++i) {
      const double x = decode(format, sampler.floatBits(format));
      const double y = decode(format, sampler.floatBits(format));
      if (!std::isnormal(x) || !std::isnormal(y)) continue;
      const Lane result =
          floatBinary(Div, format, {.embedded = embedded}, exactFloat(format, x), exactFloat(format, y));
      ASSERT_TRUE(isPinned(result, floatType(format)));
      const uint64_t nearest = encode(format, x / y);
      for (uint64_t bits = nearest - 7; bits != nearest + 8; ++bits) {
        const double candidate = decode(format, bits);
        if (std::isnan(candidate)) continue;
        const double limit = std::copysign(powerOfTwo(format.emax + 1), candidate);
        const bool expected = std::isinf(candidate) ? bits == nearest || isWithin(format, x, y, limit, ulps)
                                                    : isWithin(format, x, y, candidate, ulps);
        ASSERT_EQ(allows(result, floatType(format), bits), expected)
            << std::hexfloat << x << ' ' << y << ' ' << candidate;
      }
    }
  }
}

TEST(Arithmetic, FlushingAddsZerosOfEitherSign) {
  EXPECT_EQ(floatsOf(kF32, on32(Mul, f32(0x1p-100), f32(0x1p-30), kFlushing)), setOf({0x1p-130, 0.0, -0.0}));
  EXPECT_EQ(floatsOf(kF32, on32(Mul, f32(0x1p-130), f32(0x1p30), kFlushing)), setOf({0x1p-100, 0.0, -0.0}));
  EXPECT_EQ(floatsOf(kF32, on32(Mul, f32(0x1p-130), f32(kInf), kFlushing)), setOf({kInf, NAN}));
  // Subnormal only before rounding.
  EXPECT_EQ(floatsOf(kF32, on32(Mul, f32(0x1p-126), f32(1 - 0x1p-24), kFlushing)),
            setOf({0x1p-126, 0.0, -0.0}));
  EXPECT_EQ(on32(Add, f32(0x1p-130), f32(1), kFlushing), f32(1));
  EXPECT_EQ(floatCompare(kEqual, kF32, kFlushing, f32(0x1p-130), f32(0)), intRange(1, 0, 1));
  EXPECT_EQ(floatCompare(kEqual, kF32, kPlain, f32(0x1p-130), f32(0)), Lane::exact(0));
}

TEST(Arithmetic, HalvesMayStayFloatsAcrossAChain) {
  const Lane sum = on16(Add, on16(Add, f16(2048), f16(1)), f16(1));
  EXPECT_EQ(floatsOf(kF16, sum), setOf({2048, 2050}));
  EXPECT_TRUE(floatsOf(kF16, on16(Sub, on16(Add, f16(60000), f16(60000)), f16(60000))).contains(60000));
  EXPECT_EQ(on16(Mul, on16(Add, f16(1), f16(2)), f16(4)), f16(12));
}

TEST(Arithmetic, OptionsFreeWhatTheyName) {
  EXPECT_EQ(floatsOf(kF32, on32(Sub, f32(1), f32(1), {.noSignedZeros = true})), setOf({0.0, -0.0}));
  EXPECT_EQ(on32(Mul, f32(1e30), f32(1e30), {.finiteOnly = true}), Lane::voided(Cause::OutsideDomain));
  EXPECT_EQ(on32(Mul, floatRange(kF32, 1, 1e30), f32(1e30), {.finiteOnly = true}),
            Lane::voided(Cause::PossiblyUndefined));
  EXPECT_EQ(on32(Div, f32(1), f32(0), {.f32 = {.infNan = false}}),
            Lane::unknown(Cause::ImplementationDefined));
  EXPECT_EQ(floatsOf(kF32, on32(Add, f32(1), f32(0x1.8p-24), {.f32 = {.truncates = true}})),
            setOf({1, 1 + 0x1p-23}));
  const FloatMode embeddedMad{.embedded = true, .madEnable = true};
  EXPECT_EQ(on32(Add, on32(Mul, f32(2), f32(3), embeddedMad), f32(1), embeddedMad),
            Lane::unknown(Cause::NoAccuracyBound));
}

TEST(Arithmetic, UnsafeMathKeepsOnlyWhatNoGroupingChanges) {
  const FloatMode unsafe{.madEnable = true, .noSignedZeros = true, .unsafeMath = true};
  auto sum = [&](double a, double b, double c) {
    return on32(Add, on32(Add, f32(a), f32(b), unsafe), f32(c), unsafe);
  };
  EXPECT_EQ(floatsOf(kF32, sum(3, -5, 100)), setOf({98}));
  EXPECT_EQ(sum(0x1p30, -0x1p29, 1), Lane::unknown(Cause::Reassociation));
  EXPECT_EQ(sum(0.1, 0.2, 0.3), Lane::unknown(Cause::Reassociation));
  EXPECT_EQ(floatsOf(kF32, sum(0.5, 0.25, -3)), setOf({-2.25}));
  const Lane lone = on32(Add, f32(0.1), f32(0.2), unsafe);
  EXPECT_EQ(floatsOf(kF32, lone), setOf({0.1F + 0.2F}));
  EXPECT_EQ(floatCompare(kEqual, kF32, unsafe, lone, f32(0.5)), Lane::unknown(Cause::Reassociation));
  EXPECT_EQ(on32(Div, f32(1), f32(3), unsafe), Lane::unknown(Cause::Reassociation));
}

TEST(Arithmetic, AFlushedDivisorDoesNotOpenTheRangeBetweenTheInfinities) {
  const Lane quotient = on32(Div, f32(0x1p-20), f32(0x1p-130), kFlushing);
  for (const auto& [lane, scale] :
       {std::pair{quotient, 1.0}, std::pair{on32(Mul, quotient, f32(-2), kFlushing), -2.0}}) {
    for (const double allowed : {0x1p110, kInf, -kInf})
      EXPECT_TRUE(floatsOf(kF32, lane).contains(allowed * scale));
    for (const double wrong : {0x1p109, 0x1p120, 1.0, -0x1p110})
      EXPECT_FALSE(floatsOf(kF32, lane).contains(wrong * scale));
  }
}

TEST(Pinned, ADoubleGetsAsManyUlpsAsAFloat) {
  for (const Format format : {kF32, kF64}) {
    const auto within = [&](double ulps) {
      return isPinned(laneOf(format, FloatSet::between(format, 1.5, 1.5 + ulps * epsilonOf(format))),
                      floatOfBits(format.bits));
    };
    EXPECT_TRUE(within(48000));
    EXPECT_FALSE(within(50000));
  }
}

TEST(Arithmetic, IntervalsStayTight) {
  const Lane x = floatRange(kF32, -2, 3);
  EXPECT_EQ(floatsOf(kF32, on32(Add, x, f32(10))), setOf({8, 13}));
  EXPECT_EQ(floatsOf(kF32, on32(Mul, x, floatRange(kF32, 2, 4))), FloatSet::between(kF32, -8, 12));
  EXPECT_GT(floatsOf(kF32, on32(Mul, x, x)).lo, 0);
  EXPECT_EQ(floatCompare(kLess, kF32, kPlain, x, f32(4)), Lane::exact(1));
  EXPECT_EQ(floatCompare(kEqual, kF32, kPlain, x, x), Lane::exact(1));
  EXPECT_EQ(on32(Add, x, Lane::unknown(Cause::NoAccuracyBound, 7)), Lane::unknown(Cause::NoAccuracyBound, 7));
}

// One of the many conforming drivers: it follows a lane with a concrete value, using each freedom at random.
class RandomDriver {
 public:
  struct Value {
    Lane lane;
    double held;
    std::optional<std::pair<double, double>> factors;  // if it is a product that may be fused
  };

  RandomDriver(Format format, Sampler& sampler) : format_(format), mode_(sampler.mode()), sampler_(sampler) {}

  const FloatMode& mode() const { return mode_; }

  Value input() {
    const Sample sample = sampler_.set(floatType(format_));
    return {sampler_.oneIn(2) ? Lane::exact(sample.member) : sample.lane, decode(format_, sample.member)};
  }

  Value binary(FloatOp op, const Value& a, const Value& b) {
    Value result{floatBinary(op, format_, mode_, a.lane, b.lane)};
    const Format working = format_ == kF16 && sampler_.oneIn(2) ? kF32 : format_;
    const Rounding rounding = mode_.of(working).truncates ? Rounding::TowardZero : Rounding::NearestEven;
    const double x = read(a);
    const double y = read(b);
    const double sign = op == Sub ? -1 : 1;
    const bool isSum = op == Add || op == Sub;
    if (isSum && a.factors && sampler_.oneIn(2)) {
      result.held = oracleFma(working, a.factors->first, a.factors->second, sign * y, rounding);
    } else if (isSum && b.factors && sampler_.oneIn(2)) {
      result.held = oracleFma(working, sign * b.factors->first, b.factors->second, x, rounding);
    } else {
      result.held = oracleBinary(op, working, x, y, rounding);
    }
    result.held = flushed(working, result.held);
    if (op == Mul) result.factors = {x, y};
    return result;
  }

  Value negate(const Value& a) {
    Value result{floatNegate(format_, mode_, a.lane), -a.held, a.factors};
    if (result.factors) result.factors->first *= -1;
    return result;
  }

  Value either(const Value& taken, const Value& other) {
    return {
        join(sampler_.oneIn(2) ? floatType(format_) : unsignedOfBits(format_.bits), other.lane, taken.lane),
        taken.held, taken.factors};
  }

  double stored(const Value& value) const {
    return oracleRound(format_, value.held,
                       mode_.of(format_).truncates ? Rounding::TowardZero : Rounding::NearestEven);
  }

  double read(const Value& value) { return sampler_.oneIn(2) ? value.held : flushed(format_, stored(value)); }

 private:
  double flushed(Format format, double value) {
    const bool free =
        value == 0 ? mode_.noSignedZeros : mode_.of(format).mayFlush && std::abs(value) < leastNormal(format);
    return !free || sampler_.oneIn(2) ? value : sampler_.oneIn(2) ? 0.0 : -0.0;
  }

  Format format_;
  FloatMode mode_;
  Sampler& sampler_;
};

TEST(Arithmetic, EveryConformingDriverStaysInsideTheSets) {
  Sampler sampler(5);
  for (const Format format : {kF16, kF32, kF64}) {
    for (int program = 0; program < 8000; ++program) {
      RandomDriver driver(format, sampler);
      std::vector values{driver.input(), driver.input(), driver.input()};
      for (int step = 0; step < 6; ++step) {
        const auto& a = values[values.size() - 1 - sampler.below(3)];
        const auto& b = values[sampler.below(values.size())];
        const uint64_t choice = sampler.below(7);
        const auto result = choice == 5 ? driver.negate(a)
                            : choice == 6
                                ? driver.either(a, b)
                                : driver.binary(choice == 4 ? Mul : static_cast<FloatOp>(choice), a, b);
        // Every NaN is as good as another, and an input's payload is lost on its way through a double.
        const double seen = driver.stored(result);
        ASSERT_TRUE(floatsOf(format, result.lane).contains(seen))
            << "program " << program << ", choice " << choice << ": " << std::hexfloat << a.held << ", "
            << b.held << " gave " << seen << ", not " << describe(result.lane, floatType(format));

        const auto predicate = static_cast<FloatPredicate>(1 + sampler.below(14));
        const double x = driver.read(a);
        const double y = &a == &b ? x : driver.read(b);
        const FloatPredicate relation = x < y ? kLess : x > y ? kGreater : x == y ? kEqual : kUnordered;
        ASSERT_TRUE(allows(floatCompare(predicate, format, driver.mode(), a.lane, b.lane), Scalar::Bool,
                           (predicate & relation) != 0))
            << "program " << program << ": " << std::hexfloat << x << ", " << y;
        values.push_back(result);
      }
    }
  }
}

TEST(Arithmetic, TheSetForIntervalsContainsTheSetForEachPoint) {
  Sampler sampler(6);
  for (const Format format : {kF16, kF32, kF64}) {
    const Scalar type = floatType(format);
    for (int i = 0; i < 30000; ++i) {
      const FloatMode mode = sampler.mode();
      const auto op = static_cast<FloatOp>(sampler.below(4));
      const Sample a = sampler.set(type);
      const Sample b = sampler.set(type);
      if (isOpaque(a.lane) || isOpaque(b.lane)) continue;
      const Lane whole = floatBinary(op, format, mode, a.lane, b.lane);
      const Lane point = floatBinary(op, format, mode, Lane::exact(a.member), Lane::exact(b.member));
      ASSERT_TRUE(covers(whole, point, type)) << describe(whole, type) << " lacks " << describe(point, type);
      const Lane general = generalBinary(op, format, mode, a.lane, b.lane, Contraction::Allowed);
      // The fast path must agree with the general one, but may add the zeros inside a range.
      FloatSet expected = floatsOf(format, general);
      FloatSet found = floatsOf(format, whole);
      for (FloatSet* set : {&expected, &found}) {
        if (set->lo < 0 && set->hi > 0) set->positiveZero = set->negativeZero = true;
      }
      ASSERT_EQ(found, expected) << describe(whole, type) << " is not " << describe(general, type);
    }
  }
}

}  // namespace
}  // namespace clv::test
