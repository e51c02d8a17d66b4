// A simulated compiler multiplies an expression out and regroups it at random. It must stay inside the bound.
#include "reference/numeric/regrouping.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include <array>
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::test {
namespace {

constexpr FloatMode kRelaxed{.f32 = {.mayFlush = true},
                             .f64 = {.mayFlush = true},
                             .madEnable = true,
                             .noSignedZeros = true,
                             .unsafeMath = true,
                             .practical = true};

struct Factor {
  double value = 0;
  bool divides = false;
};
using Monomial = std::vector<Factor>;

struct Expansion {
  Lane lane;
  std::vector<Monomial> terms;
};

class RegroupingCompiler {
 public:
  explicit RegroupingCompiler(Format format) : format_(format) {}

  Expansion expression(int depth) {
    if (depth == 0) return leaf();
    const auto op = static_cast<FloatOp>(random_() % 4);
    const Expansion a = expression(depth - 1);
    Expansion b = op == FloatOp::Div ? leaf() : expression(static_cast<int>(random_() % depth));
    Expansion result{floatBinary(op, format_, kRelaxed, a.lane, b.lane), a.terms};
    if (op == FloatOp::Add || op == FloatOp::Sub) {
      for (Monomial& term : b.terms) term[0].value *= op == FloatOp::Sub ? -1 : 1;
      result.terms.insert(result.terms.end(), b.terms.begin(), b.terms.end());
      return result;
    }
    b.terms[0][0].divides |= op == FloatOp::Div;
    result.terms.clear();
    for (const Monomial& left : a.terms) {
      for (const Monomial& right : b.terms) {
        Monomial& term = result.terms.emplace_back(left);
        term.insert(term.end(), right.begin(), right.end());
      }
    }
    return result;
  }

  double evaluate(const std::vector<Monomial>& terms) {
    std::vector<double> products;
    for (const Monomial& term : terms) {
      std::vector<double> factors;
      for (const Factor& factor : term)
        factors.push_back(factor.divides ? reciprocal(factor.value) : factor.value);
      products.push_back(inAnyOrder(factors, std::multiplies()));
    }
    return inAnyOrder(products, std::plus());
  }

 private:
  Expansion leaf() {
    const bool isWhole = random_() % 4 == 0;
    const double magnitude =
        isWhole ? static_cast<double>(1 + random_() % 9) : std::uniform_real_distribution(0.1, 8.0)(random_);
    const double value = roundTo(format_, random_() % 2 == 0 ? magnitude : -magnitude);
    return {Lane::exact(encode(format_, value)), {{{value}}}};
  }

  double reciprocal(double value) {
    return roundTo(format_, 1 / value + (static_cast<double>(random_() % 3) - 1) * ulpAt(format_, 1 / value));
  }

  double inAnyOrder(std::vector<double> values, auto combine) {
    for (; values.size() > 1; values.pop_back()) {
      std::shuffle(values.begin(), values.end(), random_);
      values.front() = roundTo(format_, combine(values.front(), values.back()));
    }
    return values.front();
  }

  Format format_;
  std::mt19937_64 random_{1};
};

TEST(Regrouping, AllowsEveryOrderOfTheTermsAndNotTheLossOfOne) {
  for (const Format format : {kF32, kF64}) {
    RegroupingCompiler compiler(format);
    int sums = 0, noticed = 0;
    for (int trial = 0; trial < 600; ++trial) {
      Expansion expansion = compiler.expression(2 + trial % 4);
      const FloatSet allowed = floatsOf(format, expansion.lane);
      for (int order = 0; order < 8; ++order)
        ASSERT_TRUE(allowed.contains(compiler.evaluate(expansion.terms))) << trial;
      if (expansion.terms.size() == 1) continue;
      expansion.terms.pop_back();
      ++sums;
      noticed += allowed.contains(compiler.evaluate(expansion.terms)) ? 0 : 1;
    }
    EXPECT_GT(noticed, sums * 98 / 100);
  }
}

TEST(Regrouping, CountsWhatCancels) {
  const auto value = [](double number) { return Lane::exact(encode(kF32, number)); };
  const auto add = [](const Lane& a, const Lane& b) {
    return floatBinary(FloatOp::Add, kF32, kRelaxed, a, b);
  };
  const Lane sum = add(add(value(1e6), value(-1e6)), value(0.1));
  EXPECT_TRUE(floatsOf(kF32, sum).contains(0.125));
  EXPECT_FALSE(isPinned(sum, Scalar::F32));
  EXPECT_TRUE(isPinned(add(add(value(1e6), value(1e6)), value(0.1)), Scalar::F32));
}

TEST(Regrouping, ReachesThroughTheBitsOfAFloat) {
  const Lane a = Lane::exact(encode(kF32, 0.3F)), b = Lane::exact(encode(kF32, 7.1F));
  const Lane sum = floatBinary(FloatOp::Add, kF32, kRelaxed, a, b);
  const std::array bytes{byteOf(sum, 4, 0), byteOf(sum, 4, 1), byteOf(sum, 4, 2), byteOf(sum, 4, 3)};
  for (const Lane& same : {intBinary(IntOp::And, 32, sum, Lane::exact(0x7fffffff)), fromBytes(bytes),
                           truncate(64, 32, zeroExtend(32, 64, sum))}) {
    const FloatSet rest = floatsOf(kF32, floatBinary(FloatOp::Sub, kF32, kRelaxed, same, b));
    EXPECT_TRUE(rest.contains(0.3F));
    EXPECT_FALSE(rest.contains(0.3001F));
  }
}

TEST(Regrouping, AllowsForAnOrderThatLeavesTheRange) {
  const auto productOf = [](double a, double b, double c) {
    const auto times = [](const Lane& x, double y) {
      return floatBinary(FloatOp::Mul, kF32, kRelaxed, x, Lane::exact(encode(kF32, y)));
    };
    return times(times(Lane::exact(encode(kF32, a)), b), c);
  };
  EXPECT_TRUE(floatsOf(kF32, productOf(1e-25, 1e18, 1e-25)).contains(0));
  EXPECT_TRUE(floatsOf(kF32, productOf(1e25, 1e-18, 1e25)).contains(kInfinity));
  EXPECT_TRUE(floatsOf(kF32, productOf(0, 3e38, 2)).nan);
  EXPECT_TRUE(floatsOf(kF32, productOf(1e-45, 3e38, 2)).contains(kInfinity));

  const auto times = [](const Lane& x, double y) {
    return floatBinary(FloatOp::Mul, kF64, kRelaxed, x, Lane::exact(encode(kF64, y)));
  };
  const Lane underflowed = times(times(Lane::exact(encode(kF64, 1e-150)), 1e-150), 1e-100);
  EXPECT_TRUE(floatsOf(kF64, times(underflowed, 1e150)).contains(1e-250));
}

}  // namespace
}  // namespace clv::test
