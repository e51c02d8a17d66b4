// Against the formulas of "Addressing and Filter Modes", as they are written.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "reference/builtins/image.h"
#include "reference/numeric/float_set.h"

namespace clv::builtins {
namespace {

constexpr int kSide = 5;

double texelAt(int x, int y) {
  const bool isInside = x >= 0 && x < kSide && y >= 0 && y < kSide;
  return isInside ? 1 + (x * 7 + y * 11) % 25 : 0;
}

class Mosaic : public Texels {
 public:
  void read(uint64_t offset, std::span<Lane> channels) override {
    const auto index = static_cast<int>(offset / sizeof(float));
    channels[0] = Lane::exact(encode(kF32, texelAt(index % kSide, index / kSide)));
  }
  void write(uint64_t /*offset*/, std::span<const Lane> /*channels*/) override {}
};

struct Taps {
  int first, second;
  double weight;  // of the second
};

Taps tapsOf(double s, uint32_t addressing, bool isLinear) {
  if (addressing == sampler::kRepeat) s -= std::floor(s);
  if (addressing == sampler::kMirroredRepeat) s = std::abs(s - 2 * std::rint(s / 2));
  const double u = s * kSide - (isLinear ? 0.5 : 0);
  const auto address = [&](int i) {
    if (addressing == sampler::kRepeat) return (i + kSide) % kSide;
    return addressing == sampler::kClamp ? std::clamp(i, -1, kSide) : std::clamp(i, 0, kSide - 1);
  };
  const auto i = static_cast<int>(std::floor(u));
  return {address(i), address(i + 1), isLinear ? u - i : 0};
}

double sampled(double s, double t, uint32_t addressing, bool isLinear) {
  const Taps x = tapsOf(s, addressing, isLinear), y = tapsOf(t, addressing, isLinear);
  const auto row = [&](int j) { return std::lerp(texelAt(x.first, j), texelAt(x.second, j), x.weight); };
  return std::lerp(row(y.first), row(y.second), y.weight);
}

FloatSet allowedAt(double s, double t, uint32_t addressing, bool isLinear) {
  const ImageDescription image{ImageKind::Image2D, {ChannelOrder::R, ChannelType::Float}, {kSide, kSide, 1}};
  const FloatMode mode{.practical = true};
  const std::array at{Lane::exact(encode(kF32, s)), Lane::exact(encode(kF32, t))};
  std::array<Lane, 4> colour;
  Mosaic mosaic;
  EXPECT_FALSE(readImage(
      {image, mode, Scalar::F32, at, Scalar::F32},
      sampler::kNormalised | addressing | (isLinear ? sampler::kLinear : sampler::kNearest), mosaic, colour));
  return floatsOf(kF32, colour[0]);
}

TEST(Sampling, AllowsItsOwnModeAndTellsItFromEachOther) {
  constexpr std::array kModes{sampler::kClampToEdge, sampler::kClamp, sampler::kRepeat,
                              sampler::kMirroredRepeat};
  std::mt19937_64 random(2);
  std::uniform_real_distribution<float> coordinate(-1.5, 2.5);
  for (unsigned own = 0; own < 8; ++own) {
    std::array<int, 8> refused{};
    for (int trial = 0; trial < 300; ++trial) {
      const double s = coordinate(random), t = coordinate(random);
      const FloatSet allowed = allowedAt(s, t, kModes[own / 2], own % 2 != 0);
      for (unsigned other = 0; other < 8; ++other)
        refused[other] += allowed.contains(sampled(s, t, kModes[other / 2], other % 2 != 0)) ? 0 : 1;
    }
    for (unsigned other = 0; other < 8; ++other)
      EXPECT_TRUE(other == own ? refused[other] == 0 : refused[other] > 10) << own << other;
  }
}

TEST(Sampling, TheNearestFilterMayTakeEitherTexelOnlyNextToAnEdge) {
  EXPECT_EQ(allowedAt(0.3, 0.1, sampler::kRepeat, false), FloatSet::of(texelAt(1, 0)));
  const FloatSet atEdge = allowedAt(0.2, 0.1, sampler::kRepeat, false);
  EXPECT_TRUE(atEdge.contains(texelAt(0, 0)) && atEdge.contains(texelAt(1, 0)));
}

}  // namespace
}  // namespace clv::builtins
