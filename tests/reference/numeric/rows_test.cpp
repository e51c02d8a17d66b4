// An operation on rows gives the very lanes that it gives one by one.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "reference/numeric/float_ops.h"

namespace clv {
namespace {

// Few bits make ties likely, and a wide range of exponents reaches both ends of the format.
uint64_t anyFloatBits(std::mt19937_64& random) {
  const int bits = 1 + static_cast<int>(random() % 24), spread = random() % 16 == 0 ? 140 : 14;
  const auto significand =
      static_cast<float>(random() % (uint64_t{1} << bits)) + (random() % 4 == 0 ? 0x1p23F : 0);
  const float value = std::ldexp(significand, static_cast<int>(random() % (2 * spread)) - spread - bits);
  return std::bit_cast<uint32_t>(random() % 3 == 0 ? -value : value);
}

TEST(Rows, AgreeWithSingleOperationsAlongDotProducts) {
  constexpr size_t kWidth = 256;
  std::mt19937_64 random(1);
  std::vector<uint16_t> indices(kWidth);
  std::iota(indices.begin(), indices.end(), 0);
  std::vector<uint64_t> x(kWidth), y(kWidth);
  std::vector<Lane> sums(kWidth), terms(kWidth), next(kWidth);
  for (unsigned round = 0; round < 2000; ++round) {
    const FloatMode mode{.f32 = {.mayFlush = round % 5 == 0}};
    for (size_t i = 0; i < kWidth; ++i)
      std::tie(x[i], y[i]) = std::pair(anyFloatBits(random), anyFloatBits(random));
    const auto first = static_cast<FloatOp>(round % 7 == 0 ? round % 2 : 2),
               second = static_cast<FloatOp>(round % 11 == 0 ? 1 : 0);
    if (round % 10 == 0) sums.assign(kWidth, Lane::exact(x[0]));
    ASSERT_TRUE(floatBinaryOfEach(first, kF32, mode,
                                  Pairs<ExactRow>{indices, {x.data()}, {y.data()}, terms.data()},
                                  Contraction::Allowed));
    ASSERT_TRUE(floatBinaryOfEach(
        second, kF32, mode, Pairs<LaneRow>{indices, {sums.data(), ~0U}, {terms.data(), ~0U}, next.data()},
        Contraction::Allowed));
    for (size_t i = 0; i < kWidth; ++i) {
      ASSERT_EQ(terms[i], floatBinary(first, kF32, mode, Lane::exact(x[i]), Lane::exact(y[i]))) << round;
      ASSERT_EQ(next[i], floatBinary(second, kF32, mode, sums[i], terms[i])) << round;
    }
    sums = next;
  }
}

}  // namespace
}  // namespace clv
