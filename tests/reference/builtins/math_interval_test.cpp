// Over sets of arguments, a builtin allows all that it allows at each of their members, and little more.
#include <cmath>
#include <random>

#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"
#include "tests/reference/builtins/math_support.h"

namespace clv::builtins::math_test {
namespace {

// The floats of a format in order, with -0 just below +0.
int64_t rankOf(Format format, uint64_t bits) {
  const auto magnitude = static_cast<int64_t>(bits & maskOf(format.bits - 1));
  return (bits & signBitOf(format.bits)) != 0 ? -magnitude - 1 : magnitude;
}

uint64_t bitsAt(Format format, int64_t rank) { return rank < 0 ? signBitOf(format.bits) | ~rank : rank; }

// A set around one value, and a way to draw its members.
class Neighbourhood {
 public:
  Neighbourhood(Scalar type, uint64_t centre, std::mt19937_64& random) : type_(type), centre_(centre) {
    const Format format = formatOf(type);
    const int64_t greatest = isFloat(type) ? rankOf(format, encode(format, kInf)) : INT32_MAX;
    const int64_t rank = isFloat(type) ? rankOf(format, centre) : signExtend(centre, 32);
    first_ = last_ = rank;
    lane = Lane::exact(centre);
    if (rank > greatest || rank < -greatest - 1 || random() % 4 == 0) return;
    const unsigned scale = random() % 2 == 0 ? random() % 4 : random() % (bitsOf(type) - 1);
    const auto reach = [&] { return static_cast<int64_t>(random() & maskOf(scale)); };
    const int64_t below = reach(), above = reach();
    first_ = rank < -greatest - 1 + below ? -greatest - 1 : rank - below;
    last_ = rank > greatest - above ? greatest : rank + above;
    if (!isFloat(type)) {
      lane = intRange(32, first_ & maskOf(32), last_ & maskOf(32));
      return;
    }
    FloatSet set;
    for (int64_t member :
         {first_, first_ + 1, last_ - 1, last_, int64_t{-2}, int64_t{-1}, int64_t{0}, int64_t{1}}) {
      if (member >= first_ && member <= last_) set.add(decode(format, bitsAt(format, member)));
    }
    set.nan = withNan_ = random() % 16 == 0;
    lane = laneOf(format, set);
  }

  Lane draw(std::mt19937_64& random) const {
    if (withNan_ && random() % 4 == 0)
      return Lane::exact(encode(formatOf(type_), random() % 2 == 0 ? kNan : -kNan));
    const uint64_t count = static_cast<uint64_t>(last_) - static_cast<uint64_t>(first_) + 1;
    auto rank = static_cast<int64_t>(first_ + random() % count);
    switch (random() % 6) {
      case 0: return Lane::exact(centre_);
      case 1: rank = first_; break;
      case 2: rank = last_; break;
      default: break;
    }
    return Lane::exact(isFloat(type_) ? bitsAt(formatOf(type_), rank) : rank & maskOf(32));
  }

  Lane lane;

 private:
  Scalar type_;
  uint64_t centre_;
  int64_t first_, last_;
  bool withNan_ = false;
};

bool covers(Scalar type, const Lane& whole, const Lane& part) {
  if (whole.isVoid()) return whole.cause == Cause::PossiblyUndefined || part.isVoid();
  if (isOpaque(whole) || isOpaque(part)) return isOpaque(whole) && !part.isVoid();
  if (!isFloat(type))
    return allows(whole, type, part.bits) && (part.isExact() || allows(whole, type, part.patterns().last));
  FloatSet both = floatsOf(formatOf(type), whole);
  both.add(floatsOf(formatOf(type), part));
  return both == floatsOf(formatOf(type), whole);
}

std::string describeAll(const Signature& signature, const std::vector<Lane>& lanes) {
  std::string text;
  for (size_t i = 0; i < lanes.size(); ++i)
    text += "\n  " + describe(lanes[i], signature.parameters[i / signature.parameters[0].lanes].scalar);
  return text;
}

testing::AssertionResult coversMembers(const Overload& overload, const std::vector<InputRow>& rows,
                                       std::mt19937_64& random) {
  const Signature& signature = overload.signature();
  const size_t width = signature.parameters[0].lanes, first = random() % (rows.size() - width);
  std::vector<Neighbourhood> sets;
  std::vector<Lane> lanes, members;
  for (size_t i = 0; i < signature.parameters.size() * width; ++i) {
    const size_t parameter = i / width;
    lanes.push_back(
        sets.emplace_back(signature.parameters[parameter].scalar, rows[first + i % width][parameter], random)
            .lane);
  }
  const std::vector<Lane> whole = overload(lanes);
  for (int draw = 0; draw < 8; ++draw) {
    members.clear();
    for (const Neighbourhood& set : sets) members.push_back(set.draw(random));
    const std::vector<Lane> part = overload(members);
    for (size_t i = 0; i < whole.size(); ++i) {
      const Scalar type = (i < signature.result.lanes ? signature.result : *signature.secondResult).scalar;
      if (covers(type, whole[i], part[i])) continue;
      return testing::AssertionFailure()
             << "result " << i << " is " << describe(whole[i], type) << " over"
             << describeAll(signature, lanes) << "\nbut " << describe(part[i], type) << " at"
             << describeAll(signature, members);
    }
  }
  return testing::AssertionSuccess();
}

std::vector<FloatMode> modesToTry() {
  constexpr FormatSupport kFlushing{.mayFlush = true}, kTruncating{.truncates = true};
  return {{},
          {.f16 = kFlushing, .f32 = kFlushing, .f64 = kFlushing},
          {.f16 = kTruncating, .f32 = kTruncating, .embedded = true},
          {.noSignedZeros = true, .unsafeMath = true, .languageVersion = 200}};
}

TEST(MathOverSets, AllowsWhatEachMemberAllows) {
  const std::vector<FloatMode> modes = modesToTry();
  for (const Builtin& builtin : allBuiltins()) {
    std::mt19937_64 random(3);
    for (const Signature& signature : builtin.signatures()) {
      const Section section = declarationOf(builtin, signature).section;
      const ValueType first = signature.parameters[0];
      const bool lanewise = section == Section::Math || section == Section::Common;
      if (!isFloat(first.scalar) || !(lanewise ? signature.result.lanes == 1 : section == Section::Geometric))
        continue;
      const std::vector<InputRow> rows = builtin.hardInputs(signature);
      for (size_t mode = 0; mode < modes.size(); ++mode) {
        SCOPED_TRACE(builtin.name + " of " + nameOf(first) + " in mode " + std::to_string(mode));
        const Overload overload(builtin.name, first.scalar, first.lanes, modes[mode]);
        const int trials = (mode == 0 ? 40 : 8) * (exhaustive() ? 50 : 1);
        testing::AssertionResult covered = testing::AssertionSuccess();
        for (int trial = 0; trial < trials && covered; ++trial)
          covered = coversMembers(overload, rows, random);
        EXPECT_TRUE(covered);
      }
    }
  }
}

Lane between(double lo, double hi) { return laneOf(kF32, FloatSet::between(kF32, lo, hi)); }

FloatSet over(const char* name, const std::vector<Lane>& lanes, unsigned width = 1) {
  return floatsOf(kF32, Overload(name, Scalar::F32, width)(lanes)[0]);
}

void expectRange(const FloatSet& set, double lo, double hi) {
  EXPECT_NEAR(set.lo, lo, 1e-5 * std::abs(lo) + 1e-40);
  EXPECT_NEAR(set.hi, hi, 1e-5 * std::abs(hi) + 1e-40);
  EXPECT_FALSE(set.nan);
}

TEST(MathOverSets, ReachesAnExtremeOnlyWhereItLiesInside) {
  expectRange(over("sin", {between(1, 2)}), std::sin(1), 1);
  expectRange(over("sin", {between(2, 4)}), std::sin(4), std::sin(2));
  expectRange(over("cos", {between(1, 6)}), -1, std::cos(6));
  expectRange(over("cos", {between(1e9, 2e9)}), -1, 1);
  expectRange(over("tan", {between(2, 4)}), std::tan(2), std::tan(4));
  expectRange(over("cospi", {between(100.75, 101.25)}), -1, -std::sqrt(0.5));
  expectRange(over("cosh", {between(-1, 2)}), 1, std::cosh(2));
  expectRange(over("tgamma", {between(1, 3)}), 0.8856032, 2);
  expectRange(over("pow", {between(-3, 2), between(2, 2)}), 0, 9);
  expectRange(over("fmod", {between(7.25, 7.5), between(2, 2)}), 1.25, 1.5);
  expectRange(over("fmod", {between(7, 9), between(2, 2)}), 0, 2);
  expectRange(over("length", {between(-1, 3), between(4, 4)}, 2), 4, 5);
  expectRange(over("normalize", {between(3, 4), between(3, 4)}, 2), 0.6, 0.8);
}

TEST(MathOverSets, SpansPolesAndEdgesOfDomains) {
  const FloatSet tangents = over("tan", {between(1.5, 1.6)});
  EXPECT_TRUE(tangents.contains(-2e7) && tangents.contains(2e7) && !tangents.nan);
  const FloatSet angles = over("acos", {between(0.5, 2)});
  EXPECT_TRUE(angles.nan && angles.positiveZero);
  EXPECT_NEAR(angles.hi, std::acos(0.5), 1e-6);
  EXPECT_EQ(show(over("floor", {between(0.9, 1.1)})), show(setOf({0.0, 1})));
  EXPECT_EQ(show(over("floor", {between(2.1, 2.9)})), show(setOf({2})));
}

// Just above 2, an ulp is twice as wide as at the least result.
TEST(MathOverSets, AllowsForTheUlpDoublingInside) {
  EXPECT_EQ(over("sqrt", {between(4, 9)}).lo, 2 - 5 * 0x1p-23);
  EXPECT_EQ(over("sqrt", {between(4, 4)}).lo, 2 - 3 * 0x1p-23);
}

}  // namespace
}  // namespace clv::builtins::math_test
