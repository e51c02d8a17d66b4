// The registry, and the sections whose results are exact: integer, relational, conversion and shuffle.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "reference/builtins/builtin.h"
#include "reference/builtins/sections.h"
#include "tests/reference/numeric/lane_samples.h"

namespace clv::builtins {
namespace {

using enum Scalar;
using test::exactFloat;
using test::floatRange;
using test::Sampler;
using Lanes = std::vector<Lane>;

Lanes evaluated(const Builtin& builtin, const Signature& signature, const std::vector<Lanes>& arguments,
                const FloatMode& mode = {}) {
  std::vector<const Lane*> pointers;
  pointers.reserve(arguments.size());
  for (const Lanes& argument : arguments) pointers.push_back(argument.data());
  Lanes result(signature.result.lanes);
  builtin.evaluate({signature, mode, pointers, result.data()});
  return result;
}

// Calls the first overload whose first parameter is of `type`, and whose widths are those of the arguments.
Lanes callVector(std::string_view name, Scalar type, const std::vector<Lanes>& arguments,
                 const FloatMode& mode = {}) {
  const Builtin& builtin = *findBuiltin(name);
  for (const Signature& signature : builtin.signatures()) {
    const bool fits = std::equal(
        arguments.begin(), arguments.end(), signature.parameters.begin(), signature.parameters.end(),
        [](const Lanes& argument, ValueType parameter) { return argument.size() == parameter.lanes; });
    if (fits && signature.parameters[0].scalar == type) return evaluated(builtin, signature, arguments, mode);
  }
  throw std::invalid_argument("no such overload");
}

Lane callScalar(std::string_view name, Scalar type, const Lanes& arguments, const FloatMode& mode = {}) {
  std::vector<Lanes> vectors;
  for (const Lane& argument : arguments) vectors.push_back({argument});
  return callVector(name, type, vectors, mode)[0];
}

Lane word(int64_t value, unsigned bits = 32) { return Lane::exact(value & maskOf(bits)); }
Lanes words(std::initializer_list<int64_t> values, unsigned bits = 32) {
  Lanes lanes;
  for (const int64_t value : values) lanes.push_back(word(value, bits));
  return lanes;
}

std::vector<Builtin> exactDeclarations() {
  std::vector<Builtin> all;
  for (const auto section : {integerBuiltins, relationalBuiltins, conversionBuiltins, vectorBuiltins}) {
    for (Builtin& builtin : section()) all.push_back(std::move(builtin));
  }
  return all;
}

TEST(Registry, FindsEachBuiltinByItsName) {
  for (const Builtin& builtin : allBuiltins()) EXPECT_EQ(findBuiltin(builtin.name), &builtin);
  EXPECT_NE(findBuiltin("convert_uchar16_sat_rtn"), nullptr);
  EXPECT_EQ(findBuiltin("convert_float_sat"), nullptr);
  EXPECT_EQ(findBuiltin("zzz"), nullptr);
}

// A second way to each result: in bits and quotients, where the reference uses shifts and library calls.
struct Operands {
  unsigned width;
  Int128 lo, hi;
  Int128 x, y, z, w;

  Int128 saturated(Int128 value) const { return value < lo ? lo : value > hi ? hi : value; }
  static Int128 bit(Int128 value, Int128 index) { return value >> index & 1; }
  static Int128 floorHalf(Int128 value) { return (value - bit(value, 0)) / 2; }

  template <typename Bit>
  Int128 built(Bit bitAt) const {
    Int128 result = 0;
    for (Int128 i = 0; i < width; ++i) result += bitAt(i) << i;
    return result;
  }

  // Long multiplication, dropping the low bits as it goes. A signed top bit has a negative weight.
  Int128 highProduct() const {
    Int128 sum = 0;
    for (unsigned i = 0; i < width; ++i)
      sum = floorHalf(sum + bit(y, i) * (i == width - 1 && lo < 0 ? -x : x));
    return sum;
  }

  unsigned zerosFrom(unsigned start, int step) const {
    unsigned count = 0;
    for (unsigned i = start; count < width && bit(x, i) == 0; i += step) ++count;
    return count;
  }

  bool fits24() const {
    return lo < 0 ? x >= -8388608 && x < 8388608 && y >= -8388608 && y < 8388608
                  : x < 16777216 && y < 16777216;
  }
};

using Expected = std::optional<Int128>;
using Oracle = Expected (*)(const Operands&);

const std::map<std::string, Oracle>& integerOracles() {
  using O = const Operands&;
  static const std::map<std::string, Oracle> kOracles{
      {"abs", [](O o) -> Expected { return o.x < 0 ? -o.x : o.x; }},
      {"abs_diff", [](O o) -> Expected { return o.x < o.y ? o.y - o.x : o.x - o.y; }},
      {"add_sat", [](O o) -> Expected { return o.saturated(o.x + o.y); }},
      {"sub_sat", [](O o) -> Expected { return o.saturated(o.x - o.y); }},
      {"hadd", [](O o) -> Expected { return Operands::floorHalf(o.x + o.y); }},
      {"rhadd", [](O o) -> Expected { return -Operands::floorHalf(-o.x - o.y); }},
      {"min", [](O o) -> Expected { return o.y < o.x ? o.y : o.x; }},
      {"max", [](O o) -> Expected { return o.x < o.y ? o.y : o.x; }},
      {"clamp", [](O o) { return o.y > o.z ? Expected() : std::min(std::max(o.x, o.y), o.z); }},
      {"clz", [](O o) -> Expected { return o.zerosFrom(o.width - 1, -1); }},
      {"ctz", [](O o) -> Expected { return o.zerosFrom(0, 1); }},
      {"popcount",
       [](O o) -> Expected {
         Int128 count = 0;
         for (unsigned i = 0; i < o.width; ++i) count += Operands::bit(o.x, i);
         return count;
       }},
      {"mul_hi", [](O o) -> Expected { return o.highProduct(); }},
      {"mad_hi", [](O o) -> Expected { return o.highProduct() + o.z; }},
      {"mad_sat",
       [](O o) -> Expected {
         return o.lo == 0 && o.highProduct() != 0 ? o.hi : o.saturated(o.x * o.y + o.z);
       }},
      {"rotate",
       [](O o) -> Expected {
         return o.built([&](Int128 i) { return Operands::bit(o.x, (i - o.y) & (o.width - 1)); });
       }},
      {"upsample", [](O o) -> Expected { return o.x << o.width | o.y; }},
      {"mul24", [](O o) { return o.fits24() ? o.x * o.y : Expected(); }},
      {"mad24", [](O o) { return o.fits24() ? o.x * o.y + o.z : Expected(); }},
      {"bit_reverse",
       [](O o) -> Expected {
         return o.built([&](Int128 i) { return Operands::bit(o.x, o.width - 1 - i); });
       }},
      {"bitfield_insert",
       [](O o) {
         auto bitAt = [&](Int128 i) {
           return i >= o.z && i < o.z + o.w ? Operands::bit(o.y, i - o.z) : Operands::bit(o.x, i);
         };
         return o.z + o.w > o.width ? Expected() : o.built(bitAt);
       }},
      {"bitfield_extract_unsigned",
       [](O o) {
         return o.y + o.z > o.width
                    ? Expected()
                    : o.built([&](Int128 i) { return i < o.z ? Operands::bit(o.x, o.y + i) : 0; });
       }},
      {"bitfield_extract_signed",
       [](O o) {
         auto bitAt = [&](Int128 i) { return o.z == 0 ? 0 : Operands::bit(o.x, o.y + std::min(i, o.z - 1)); };
         return o.y + o.z > o.width ? Expected() : o.built(bitAt);
       }},
  };
  return kOracles;
}

bool matchesOracle(const Builtin& builtin, Oracle oracle, const Signature& signature, const InputRow& row) {
  static const FloatMode kMode;
  Lane lanes[4];
  const Lane* pointers[4] = {};
  Int128 values[4] = {};
  for (size_t i = 0; i < row.size(); ++i) {
    const Scalar type = signature.parameters[i].scalar;
    lanes[i].bits = row[i];
    pointers[i] = &lanes[i];
    values[i] = isSignedInt(type) ? Int128{signExtend(row[i], bitsOf(type))} : Int128{row[i]};
  }
  const Scalar type = signature.parameters[0].scalar;
  const auto limits = limitsOf(type);
  const Expected expected =
      oracle({bitsOf(type), limits.lo, limits.hi, values[0], values[1], values[2], values[3]});
  Lane result;
  builtin.evaluate({signature, kMode, {pointers, row.size()}, &result});
  return expected ? result == word(static_cast<int64_t>(*expected), bitsOf(signature.result.scalar))
                  : isOpaque(result);
}

TEST(IntegerBuiltins, MatchWideArithmeticOnAllNarrowInputsAndOnSamplesOfTheRest) {
  Sampler sampler(1);
  for (const Builtin& builtin : integerBuiltins()) {
    if (builtin.name.starts_with("dot")) continue;
    const Oracle oracle = integerOracles().at(builtin.name);
    for (const Signature& signature : builtin.signatures()) {
      if (signature.result.lanes != 1) continue;
      for (const InputRow& row :
           builtin.hardInputs ? builtin.hardInputs(signature) : std::vector<InputRow>{}) {
        ASSERT_TRUE(matchesOracle(builtin, oracle, signature, row))
            << builtin.name << testing::PrintToString(row);
      }
      const unsigned width = bitsOf(signature.parameters[0].scalar);
      const bool exhaustive = signature.parameters.size() == 1 && width <= 16;
      InputRow row(signature.parameters.size());
      for (uint64_t i = 0; i <= (exhaustive ? maskOf(width) : 1000); ++i) {
        for (size_t k = 0; k < row.size(); ++k)
          row[k] = exhaustive ? i : sampler.bitsOfType(signature.parameters[k].scalar);
        ASSERT_TRUE(matchesOracle(builtin, oracle, signature, row))
            << builtin.name << testing::PrintToString(row);
      }
    }
  }
}

TEST(IntegerBuiltins, KeepRangesTightAndTheirDomainsApart) {
  const Lane unknown = Lane::unknown(Cause::AtomicOrder);
  EXPECT_EQ(callScalar("abs", I32, {intRange(32, -7, 3)}), intRange(32, 0, 7));
  EXPECT_EQ(callScalar("min", I32, {intRange(32, 5, 9), word(4)}), word(4));
  EXPECT_EQ(callScalar("max", I32, {intRange(32, -5, 9), word(4)}), intRange(32, 4, 9));
  EXPECT_EQ(describe(callScalar("clamp", I32, {unknown, word(0), word(255)}), U8), "0x00 (0) to 0xff (255)");
  EXPECT_EQ(callScalar("mad24", I32, {intRange(32, 1, 2), word(640), word(3)}), intRange(32, 643, 1283));
  EXPECT_EQ(callScalar("mul24", U32, {word(1 << 24), word(1)}), Lane::unknown(Cause::ImplementationDefined));
  EXPECT_EQ(callScalar("clamp", I32, {word(0), word(2), word(1)}), Lane::voided(Cause::OutsideDomain));
  EXPECT_EQ(callScalar("clamp", I32, {word(0), intRange(32, 0, 2), word(1)}),
            Lane::voided(Cause::PossiblyUndefined));
  EXPECT_EQ(callVector("clamp", I32, {words({-9, 2, 9}), words({0}), words({5})}), words({0, 2, 5}));
}

TEST(IntegerBuiltins, DotProductsExtendEachSideByItsOwnSign) {
  EXPECT_EQ(callVector("dot", I8, {words({-1, 2, 3, -128}, 8), words({5, 6, -7, -128}, 8)}), words({16370}));
  EXPECT_EQ(callScalar("dot_4x8packed_uu_uint", U32, words({0x01ff, 0x02fe})), word(255 * 254 + 2));
  EXPECT_EQ(callScalar("dot_4x8packed_us_int", U32, words({0x01ff, 0x02fe})), word(255 * -2 + 2));
  EXPECT_EQ(callScalar("dot_4x8packed_su_int", U32, words({0x01ff, 0x02fe})), word(-254 + 2));
  EXPECT_EQ(callScalar("dot_acc_sat_4x8packed_ss_int", U32, words({0xff, 0x7f, -2147483600})),
            word(0x80000000));
  EXPECT_EQ(callScalar("dot_acc_sat_4x8packed_uu_uint", U32, words({0xff, 0x7f, 0xffffff00})),
            word(0xffffffff));
}

TEST(RelationalBuiltins, ClassifyEveryHalfByItsFields) {
  const std::map<std::string, bool (*)(uint64_t)> tests{
      {"isfinite", [](uint64_t bits) { return (bits & 0x7c00) != 0x7c00; }},
      {"isinf", [](uint64_t bits) { return (bits & 0x7fff) == 0x7c00; }},
      {"isnan", [](uint64_t bits) { return (bits & 0x7fff) > 0x7c00; }},
      {"isnormal", [](uint64_t bits) { return (bits & 0x7c00) != 0x7c00 && (bits & 0x7c00) != 0; }},
      {"signbit", [](uint64_t bits) { return bits >= 0x8000; }}};
  for (const auto& [name, holds] : tests) {
    for (uint64_t first = 0; first < 0x10000; first += 16) {
      Lanes halves(16);
      for (unsigned i = 0; i < 16; ++i) halves[i].bits = first + i;
      const Lanes result = evaluated(*findBuiltin(name), {{I16, 16}, {{F16, 16}}}, {halves});
      for (unsigned i = 0; i < 16; ++i)
        ASSERT_TRUE(result[i] == Lane::exact(holds(first + i) ? 0xffff : 0)) << name << ' ' << first + i;
    }
  }
}

TEST(RelationalBuiltins, CompareAsTheirNamesSay) {
  // For less, equal, greater and unordered operands.
  const std::map<std::string, std::string> truths{
      {"isequal", "0100"},        {"isnotequal", "1011"}, {"isgreater", "0010"},
      {"isgreaterequal", "0110"}, {"isless", "1000"},     {"islessequal", "1100"},
      {"islessgreater", "1010"},  {"isordered", "1110"},  {"isunordered", "0001"}};
  const std::array<double, 4> operands{-1, -0.0, 0x1p-1074, NAN};
  for (const auto& [name, row] : truths) {
    for (size_t i = 0; i < operands.size(); ++i) {
      EXPECT_EQ(callScalar(name, F64, {exactFloat(kF64, operands[i]), word(0)}), word(row[i] - '0'))
          << name << i;
    }
  }
  const Lane computedNan = laneOf(kF32, {.nan = true});
  EXPECT_EQ(callScalar("isnan", F32, {computedNan}), word(1));
  EXPECT_EQ(callScalar("signbit", F32, {computedNan}), intRange(32, 0, 1));
  EXPECT_EQ(callScalar("isfinite", F32, {floatRange(kF32, -1, 1)}), word(1));
}

TEST(RelationalBuiltins, SelectMayQuietASignallingNan) {
  const Lane signalling = callScalar("select", F32, words({0x7f800001, 0, 0}));
  EXPECT_TRUE(allows(signalling, F32, 0x7f800001) && allows(signalling, F32, 0x7fc00001));
  EXPECT_FALSE(allows(signalling, F32, 0x7f800000));
  EXPECT_EQ(callScalar("select", F32, words({0x7fc00001, 0, 0})), word(0x7fc00001));
  EXPECT_EQ(callScalar("select", I32, words({0x7f800001, 0, 0})), word(0x7f800001));
}

TEST(RelationalBuiltins, VectorsGoByTheTopBitAndAScalarSelectByZero) {
  EXPECT_EQ(callScalar("select", I32, words({10, 20, 1})), word(20));
  EXPECT_EQ(callVector("select", I32, {words({10, 11}), words({20, 21}), words({1, -2})}), words({10, 21}));
  EXPECT_EQ(callScalar("select", I32, {word(10), word(20), intRange(32, 0, 1)}), intRange(32, 10, 20));
  EXPECT_EQ(callScalar("bitselect", U32, words({0x1234, 0xabcd, 0x0ff0})), word(0x1bc4));
  EXPECT_EQ(callScalar("bitselect", F32, {word(0), floatRange(kF32, 1, 2), word(-1)}),
            floatRange(kF32, 1, 2));
  EXPECT_EQ(callVector("any", I32, {words({1, 2, 3})}), words({0}));
  EXPECT_EQ(callVector("any", I32, {words({1, 2, -3})}), words({1}));
  EXPECT_EQ(callVector("all", I32, {words({-1, -2, 3})}), words({0}));
  EXPECT_EQ(callVector("all", I32, {words({-1, -2, -3})}), words({1}));
}

TEST(ConversionBuiltins, TakeTheirRoundingAndSaturationFromTheirName) {
  const Lanes x{exactFloat(kF32, 1.5), exactFloat(kF32, -2.5), exactFloat(kF32, 2.25), exactFloat(kF32, 1e9)};
  EXPECT_EQ(callVector("convert_char4_sat", F32, {x}), words({1, -2, 2, 127}, 8));
  EXPECT_EQ(callVector("convert_char4_sat_rtz", F32, {x}), words({1, -2, 2, 127}, 8));
  EXPECT_EQ(callVector("convert_char4_sat_rte", F32, {x}), words({2, -2, 2, 127}, 8));
  EXPECT_EQ(callVector("convert_char4_sat_rtp", F32, {x}), words({2, -2, 3, 127}, 8));
  EXPECT_EQ(callVector("convert_char4_sat_rtn", F32, {x}), words({1, -3, 2, 127}, 8));
  EXPECT_TRUE(callVector("convert_char4", F32, {x})[3].isVoid());
  EXPECT_EQ(callScalar("convert_uchar", I32, {word(-2)}), word(254));
}

TEST(ShuffleBuiltins, IgnoreTheHighBitsOfTheMask) {
  EXPECT_EQ(callVector("shuffle", I32, {words({10, 11}), words({1, 2, -1, 0})}), words({11, 10, 11, 10}));
  EXPECT_EQ(callVector("shuffle2", I32, {words({10, 11}), words({20, 21}), words({1, 2, -1, 4})}),
            words({11, 20, 21, 10}));
  EXPECT_EQ(callVector("shuffle", I32, {words({10, 11, 12, 13}), {intRange(32, 5, 6), word(0)}}),
            (Lanes{intRange(32, 11, 12), word(10)}));
}

TEST(ExactBuiltins, TheSetForARangeContainsTheSetForEachPoint) {
  Sampler sampler(2);
  for (const Builtin& builtin : exactDeclarations()) {
    const std::vector<Signature> signatures = builtin.signatures();
    for (int round = 0; round < (builtin.section == Section::Conversion ? 2 : 300); ++round) {
      const Signature& signature = signatures[sampler.below(signatures.size())];
      FloatMode mode = sampler.mode();
      mode.finiteOnly = false;
      std::vector<Lanes> sets;
      std::vector<Lanes> points;
      for (const ValueType parameter : signature.parameters) {
        sets.emplace_back();
        points.emplace_back();
        for (unsigned lane = 0; lane < parameter.lanes; ++lane) {
          test::Sample sample = sampler.set(parameter.scalar);
          if (const uint64_t small = sampler.below(8); sampler.oneIn(4))
            sample = {intRange(bitsOf(parameter.scalar), small / 2, small + 1), small};
          sets.back().push_back(sample.lane);
          points.back().push_back(Lane::exact(sample.member));
        }
      }
      const Lanes whole = evaluated(builtin, signature, sets, mode);
      const Lanes point = evaluated(builtin, signature, points, mode);
      const Scalar type = signature.result.scalar;
      for (size_t lane = 0; lane < whole.size(); ++lane) {
        ASSERT_TRUE(test::covers(whole[lane], point[lane], type))
            << builtin.name << ": " << describe(whole[lane], type) << " lacks "
            << describe(point[lane], type);
      }
    }
  }
}

TEST(ExactBuiltins, HardInputsFitTheirParameters) {
  for (const Builtin& builtin : exactDeclarations()) {
    for (const Signature& signature : builtin.signatures()) {
      if (!builtin.hardInputs || signature.result.lanes > (builtin.section == Section::Vector ? 2 : 1))
        continue;
      for (const InputRow& row : builtin.hardInputs(signature)) {
        ASSERT_EQ(row.size(), signature.parameters.size()) << builtin.name;
        for (size_t i = 0; i < row.size(); ++i)
          ASSERT_LE(row[i], maskOf(bitsOf(signature.parameters[i].scalar))) << builtin.name;
      }
    }
  }
}

}  // namespace
}  // namespace clv::builtins
