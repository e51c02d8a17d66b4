#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "tests/reference/numeric/lane_samples.h"
#include "tests/reference/numeric/mpfr_oracle.h"

namespace clv::test {
namespace {

constexpr int kIntOps = static_cast<int>(IntOp::Xor) + 1;
constexpr int kScalars = static_cast<int>(Scalar::F64);
constexpr Lane kUnknown = Lane::unknown(Cause::NoAccuracyBound, 9);
constexpr Lane kVoid = Lane::voided(Cause::Uninitialised, 4);

Lane number(int64_t value, unsigned bits = 32) { return Lane::exact(value & maskOf(bits)); }
Scalar anyType(Sampler& sampler) { return static_cast<Scalar>(1 + sampler.below(kScalars)); }

// Before wrapping; nothing where the operation is undefined.
std::optional<Int128> wideResult(IntOp op, unsigned bits, uint64_t a, uint64_t b) {
  const Int128 x = signExtend(a, bits);
  const Int128 y = signExtend(b, bits);
  if (op >= IntOp::UDiv && op <= IntOp::SRem && b == 0) return std::nullopt;
  if ((op == IntOp::SDiv || op == IntOp::SRem) && x / y == signBitOf(bits)) return std::nullopt;
  if (op >= IntOp::Shl && op <= IntOp::AShr && b >= bits) return std::nullopt;
  switch (op) {
    case IntOp::Add: return x + y;
    case IntOp::Sub: return x - y;
    case IntOp::Mul: return x * y;
    case IntOp::UDiv: return a / b;
    case IntOp::SDiv: return x / y;
    case IntOp::URem: return a % b;
    case IntOp::SRem: return x % y;
    case IntOp::Shl: return x << b;
    case IntOp::LShr: return a >> b;
    case IntOp::AShr: return x >> b;
    case IntOp::And: return a & b;
    case IntOp::Or: return a | b;
    default: return a ^ b;
  }
}

bool agrees(Certainty certainty, bool happens) {
  return certainty != (happens ? Certainty::Never : Certainty::Always);
}

TEST(Integers, ResultsForSetsHoldTheWideResultOfEachMember) {
  Sampler sampler(1);
  for (int i = 0; i < 150000; ++i) {
    const unsigned bits = 8U << sampler.below(4);
    const Scalar type = unsignedOfBits(bits);
    const auto op = static_cast<IntOp>(sampler.below(kIntOps));
    const Sample a = sampler.set(type);
    Sample b = sampler.set(type);
    if (const uint64_t small = b.member % bits; sampler.oneIn(3))
      b = {intRange(bits, small, small + sampler.below(3)), small};
    const auto expected = wideResult(op, bits, a.member, b.member);
    const Lane point = intBinary(op, bits, Lane::exact(a.member), Lane::exact(b.member));
    ASSERT_EQ(point,
              expected ? number(static_cast<int64_t>(*expected), bits) : Lane::voided(Cause::OutsideDomain));
    ASSERT_TRUE(covers(intBinary(op, bits, a.lane, b.lane), point, type))
        << static_cast<int>(op) << ": " << describe(a.lane, type) << " with " << describe(b.lane, type);
    if (op <= IntOp::Mul) {
      const bool overflows = *expected != signExtend(point.bits, bits);
      ASSERT_TRUE(agrees(overflowsSigned(op, bits, a.lane, b.lane), overflows));
    } else if (op <= IntOp::SRem) {
      ASSERT_TRUE(agrees(divisionTraps(op, bits, a.lane, b.lane), !expected));
    }

    const int64_t x = signExtend(a.member, bits);
    const int64_t y = signExtend(b.member, bits);
    const std::array truths{x == y,
                            x != y,
                            (a.member < b.member),
                            a.member <= b.member,
                            (a.member > b.member),
                            a.member >= b.member,
                            (x < y),
                            x <= y,
                            (x > y),
                            x >= y};
    const size_t predicate = sampler.below(truths.size());
    ASSERT_TRUE(allows(intCompare(static_cast<IntPredicate>(predicate), bits, a.lane, b.lane), Scalar::Bool,
                       truths[predicate]));
  }
}

TEST(Integers, BitwiseBoundsAreTheTightestPossible) {
  Sampler sampler(2);
  for (int i = 0; i < 3000; ++i) {
    const IntOp op = std::array{IntOp::And, IntOp::Or, IntOp::Xor}[sampler.below(3)];
    const uint64_t a = sampler.below(100);
    const uint64_t b = sampler.below(100);
    const Lane first = intRange(8, a, a + sampler.below(12));
    const Lane second = intRange(8, b, b + sampler.below(12));
    uint64_t lo = 255;
    uint64_t hi = 0;
    for (uint64_t x = a; allows(first, Scalar::U8, x); ++x) {
      for (uint64_t y = b; allows(second, Scalar::U8, y); ++y) {
        const auto value = static_cast<uint64_t>(*wideResult(op, 8, x, y));
        lo = std::min(lo, value);
        hi = std::max(hi, value);
      }
    }
    ASSERT_EQ(intBinary(op, 8, first, second), intRange(8, lo, hi));
  }
}

TEST(Integers, RangesStayTight) {
  const Lane aroundZero = intRange(32, -3, 5);
  EXPECT_EQ(intBinary(IntOp::Add, 32, aroundZero, number(1)), intRange(32, -2, 6));
  EXPECT_EQ(intBinary(IntOp::Mul, 32, aroundZero, number(-4)), intRange(32, -20, 12));
  EXPECT_EQ(intBinary(IntOp::SRem, 32, intRange(32, 21, 23), number(10)), intRange(32, 1, 3));
  EXPECT_EQ(intBinary(IntOp::LShr, 32, intRange(32, 256, 511), number(8)), number(1));
  EXPECT_EQ(signExtend(32, 64, aroundZero), intRange(64, -3, 5));
  EXPECT_EQ(truncate(32, 8, intRange(32, 250, 260)), intRange(8, 250, 4));
  EXPECT_EQ(intCompare(IntPredicate::SLt, 32, aroundZero, number(6)), Lane::exact(1));
  EXPECT_EQ(overflowsSigned(IntOp::Add, 32, aroundZero, number(100)), Certainty::Never);
  EXPECT_EQ(divisionTraps(IntOp::SDiv, 32, number(1), aroundZero), Certainty::Possibly);
}

TEST(Integers, AnUnknownIsNarrowedButKeepsItsCause) {
  EXPECT_EQ(intBinary(IntOp::And, 32, kUnknown, number(0)), number(0));
  EXPECT_EQ(intBinary(IntOp::Mul, 32, number(0), kUnknown), number(0));
  EXPECT_EQ(intBinary(IntOp::Add, 32, number(1), kUnknown), kUnknown);
  const Lane index = intBinary(IntOp::URem, 32, kUnknown, number(10));
  EXPECT_EQ(describe(index, Scalar::U32), "0x00000000 (0) to 0x00000009 (9)");
  EXPECT_EQ(intCompare(IntPredicate::Eq, 32, index, number(3)), kUnknown);
  EXPECT_EQ(intBinary(IntOp::And, 32, kVoid, number(0)), kVoid);
}

TEST(Integers, SignMasksKeepASetOfFloats) {
  Sampler sampler(3);
  for (int i = 0; i < 10000; ++i) {
    const IntOp op = std::array{IntOp::And, IntOp::Or, IntOp::Xor}[sampler.below(3)];
    const Lane mask = number(std::array<int64_t, 4>{0, -1, 0x7fffffff, 0x80000000}[sampler.below(4)]);
    const Sample x = sampler.set(Scalar::F32);
    ASSERT_TRUE(
        covers(intBinary(op, 32, x.lane, mask), intBinary(op, 32, Lane::exact(x.member), mask), Scalar::U32));
  }
  EXPECT_EQ(intBinary(IntOp::And, 32, floatRange(kF32, -3, -2), number(0x7fffffff)), floatRange(kF32, 2, 3));
  EXPECT_EQ(intBinary(IntOp::LShr, 32, floatRange(kF32, 2, 3), number(23)), number(128));
  EXPECT_EQ(intBinary(IntOp::LShr, 32, laneOf(kF32, FloatSet::of(NAN)), number(31)).cause, Cause::NanBits);
}

// The oracle's view of a conversion's operand.
void load(Big& big, Scalar from, uint64_t bits) {
  if (isFloat(from)) {
    mpfr_set_d(big.get(), decode(formatOf(from), bits), MPFR_RNDN);
  } else if (isSignedInt(from)) {
    mpfr_set_si(big.get(), signExtend(bits, bitsOf(from)), MPFR_RNDN);
  } else {
    mpfr_set_ui(big.get(), bits, MPFR_RNDN);
  }
}

// The whole number that `big` rounds to, or one beyond every type.
Int128 wholeOf(Big& big, Rounding rounding) {
  const mpfr_rnd_t mode = mpfrRounding(rounding);
  if (mpfr_nan_p(big.get())) return 0;
  if (mpfr_fits_slong_p(big.get(), mode)) return mpfr_get_si(big.get(), mode);
  if (mpfr_fits_ulong_p(big.get(), mode)) return mpfr_get_ui(big.get(), mode);
  return mpfr_signbit(big.get()) ? -(Int128{1} << 70) : Int128{1} << 70;
}

// To every type, with and without saturation.
bool convertsAsMpfrDoes(Scalar from, uint64_t bits, Rounding rounding) {
  static const FloatMode kMode;
  const Lane operand = Lane::exact(bits);
  Big big(0, 64);
  load(big, from, bits);
  for (const Format format : {kF16, kF32, kF64}) {
    const double expected = inFormat(format, rounding, [&](mpfr_ptr result, mpfr_rnd_t mode) {
      return mpfr_set(result, big.get(), mode);
    });
    const Lane result = convert({from, floatType(format), rounding}, kMode, operand);
    if (result != laneOf(format, FloatSet::of(expected))) return false;
  }
  // Rounding means nothing between integers, so one direction is enough.
  if (!isFloat(from) && rounding != Rounding::Up) return true;
  const Int128 whole = wholeOf(big, rounding);
  for (int index = 1; index < static_cast<int>(Scalar::F16); ++index) {
    const auto to = static_cast<Scalar>(index);
    const uint64_t mask = maskOf(bitsOf(to));
    const Int128 hi = isSignedInt(to) ? mask / 2 : mask;
    const Int128 lo = hi - mask;
    const Int128 clamped = whole < lo ? lo : whole > hi ? hi : whole;
    const Lane saturated = convert({from, to, rounding, true}, kMode, operand);
    if (saturated.kind != Kind::Exact || saturated.bits != (static_cast<uint64_t>(clamped) & mask))
      return false;
    const Lane plain = convert({from, to, rounding}, kMode, operand);
    const bool defined = !isFloat(from) || (clamped == whole && !mpfr_nan_p(big.get()));
    if (defined ? plain.kind != Kind::Exact || plain.bits != (static_cast<uint64_t>(whole) & mask)
                : plain.cause != Cause::OutOfRangeConversion)
      return false;
  }
  return true;
}

TEST(Conversions, MatchMpfrOnAllNarrowInputsAndOnSamplesOfTheRest) {
  Sampler sampler(4);
  for (int index = 1; index <= kScalars; ++index) {
    const auto from = static_cast<Scalar>(index);
    const bool narrow = bitsOf(from) <= 16;
    for (uint64_t i = 0; i <= (narrow ? maskOf(bitsOf(from)) : 4000); ++i) {
      uint64_t bits = narrow ? i : sampler.bitsOfType(from);
      if (!narrow && isFloat(from) && i % 2 == 0) {
        bits = encode(formatOf(from),
                      static_cast<double>(signExtend(sampler.integer(64), 64)) * (i % 4 == 0 ? 0.5 : 2));
      }
      for (const Rounding rounding :
           {Rounding::NearestEven, Rounding::TowardZero, Rounding::Up, Rounding::Down}) {
        ASSERT_TRUE(convertsAsMpfrDoes(from, bits, rounding))
            << nameOf(from) << ' ' << describeBits(from, bits) << ", rounding " << static_cast<int>(rounding);
      }
    }
  }
}

TEST(Conversions, TheSetForARangeContainsTheSetForEachPoint) {
  Sampler sampler(5);
  for (int i = 0; i < 100000; ++i) {
    Conversion conversion{anyType(sampler), anyType(sampler)};
    if (sampler.oneIn(2)) conversion.rounding = static_cast<Rounding>(sampler.below(4));
    conversion.saturate = !isFloat(conversion.to) && sampler.oneIn(2);
    const FloatMode mode = sampler.mode();
    const Sample x = sampler.set(conversion.from);
    if (isOpaque(x.lane) && mode.finiteOnly) continue;
    const Lane whole = convert(conversion, mode, x.lane);
    ASSERT_TRUE(covers(whole, convert(conversion, mode, Lane::exact(x.member)), conversion.to))
        << describe(x.lane, conversion.from) << " gave " << describe(whole, conversion.to);
  }
}

TEST(Conversions, FollowTheLanguagesDefaultsAndTheMode) {
  const Conversion toInt{Scalar::F32, Scalar::I32};
  const Lane quotient = floatBinary(FloatOp::Div, kF32, {}, exactFloat(kF32, 6), exactFloat(kF32, 3));
  EXPECT_EQ(convert(toInt, {}, quotient), intRange(32, 1, 2));
  EXPECT_EQ(convert(toInt, {}, exactFloat(kF32, -2.75)), number(-2));
  EXPECT_EQ(convert(toInt, {}, floatRange(kF32, 0, 1e10)), Lane::voided(Cause::PossiblyUndefined));
  EXPECT_EQ(convert({Scalar::I32, Scalar::F32}, {}, number(0x1000003)), exactFloat(kF32, 0x1000004));
  EXPECT_EQ(convert({Scalar::F32, Scalar::I32, Rounding::Up}, {.f32 = {.mayFlush = true}}, number(1)),
            intRange(32, 0, 1));
  const Lane half = floatBinary(FloatOp::Add, kF16, {}, exactFloat(kF16, 2048), exactFloat(kF16, 1));
  EXPECT_EQ(convert({Scalar::F16, Scalar::F32}, {}, half), floatRange(kF32, 2048, 2049));
}

TEST(Lanes, JoinsAndBytesKeepEveryMember) {
  Sampler sampler(6);
  for (int i = 0; i < 30000; ++i) {
    const Scalar type = anyType(sampler);
    const Sample a = sampler.set(type);
    const Sample b = sampler.set(type);
    const Lane both = join(type, a.lane, b.lane);
    ASSERT_TRUE(allows(both, type, a.member) && allows(both, type, b.member))
        << describe(a.lane, type) << " with " << describe(b.lane, type);
    std::vector<Lane> bytes;
    for (unsigned index = 0; index < bytesOf(type); ++index) {
      bytes.push_back(byteOf(a.lane, bytesOf(type), index));
      ASSERT_TRUE(allows(bytes.back(), Scalar::U8, a.member >> 8 * index & 0xff));
    }
    ASSERT_TRUE(allows(fromBytes(bytes), type, a.member));
  }
}

TEST(Lanes, JoinIsTightAndVoidSpreads) {
  EXPECT_EQ(join(Scalar::U32, number(-1), number(2)), intRange(32, -1, 2));
  EXPECT_EQ(join(Scalar::F32, exactFloat(kF32, 1), exactFloat(kF32, 2)), floatRange(kF32, 1, 2));
  EXPECT_EQ(join(Scalar::U32, number(1), kVoid), Lane::voided(Cause::PossiblyUndefined, 4));
  EXPECT_EQ(choose(Scalar::U32, Lane::exact(1), number(1), kVoid), number(1));
  EXPECT_EQ(choose(Scalar::U32, kVoid, number(1), number(1)), kVoid);
  EXPECT_EQ(fromBytes(std::array{number(1), kVoid}), kVoid);
  EXPECT_EQ(fromBytes(std::array{number(1), number(2)}), number(0x201));
}

TEST(Lanes, PinnedMeansOneIntegerOrANarrowFloat) {
  EXPECT_TRUE(isPinned(floatRange(kF32, 256, 257), Scalar::F32));
  EXPECT_FALSE(isPinned(floatRange(kF32, 255, 256), Scalar::F32));
  EXPECT_FALSE(isPinned(floatRange(kF32, -1e-30, 1e-30), Scalar::F32));
  EXPECT_FALSE(isPinned(floatRange(kF64, 1e308, INFINITY), Scalar::F64));
  EXPECT_TRUE(isPinned(floatRange(kF32, 0, 0), Scalar::F32));
  EXPECT_TRUE(isPinned(laneOf(kF32, {.nan = true}), Scalar::F32));
  EXPECT_FALSE(isPinned(laneOf(kF32, {.nan = true, .positiveZero = true}), Scalar::F32));
  EXPECT_FALSE(isPinned(intRange(32, 1000, 1001), Scalar::I32));
  EXPECT_FALSE(isPinned(kUnknown, Scalar::F32));
}

TEST(Lanes, AreDescribedInHexAndDecimal) {
  EXPECT_EQ(describeBits(Scalar::I8, 0xfe), "0xfe (-2)");
  EXPECT_EQ(describe(laneOf(kF32, {2 - 0x1p-23, 2 + 0x1p-22, true}), Scalar::F32),
            "0x3fffffff (1.99999988) to 0x40000001 (2.00000024), or NaN");
  EXPECT_EQ(describe(laneOf(kF16, {-1, 1}), Scalar::F16), "0xbc00 (-1) to 0x3c00 (1) except zero");
  EXPECT_EQ(describe(intRange(8, 250, 4), Scalar::U8), "0xfa (250) to 0x04 (4), wrapping");
  EXPECT_EQ(describe(kVoid, Scalar::U8), "any value (an uninitialised value)");
}

}  // namespace
}  // namespace clv::test
