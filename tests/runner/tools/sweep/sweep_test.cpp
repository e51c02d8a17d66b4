// The screen against the scalar reference, and its margins against MPFR. CLVERDICT_EXHAUSTIVE takes more
// samples.
#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "reference/search/random.h"
#include "runner/tools/sweep/checker.h"
#include "runner/tools/sweep/inputs.h"
#include "tests/runner/tools/sweep/made_up_devices.h"

namespace clv::sweep {
namespace {

using builtins::math::Big;
using builtins::math::Function;

const unsigned kEffort = std::getenv("CLVERDICT_EXHAUSTIVE") != nullptr ? 16 : 1;
constexpr ValueType kFloat{Scalar::F32};

std::vector<std::string> functionsOfOneFloat() {
  std::vector<std::string> names = Subject::namesFor(Scalar::F32);
  std::erase_if(names, [](const std::string& name) {
    return Subject(name, kFloat, {}).signature().parameters.size() > 1;
  });
  return names;
}

// Around a hard input of the function, or anywhere.
class Blocks {
 public:
  explicit Blocks(const Subject& subject) : hard_(subject.builtin().hardInputs(subject.signature())) {}

  Block next(uint32_t count) {
    const uint64_t kind = random_.below(4), kEdgeCases = 23;
    const uint64_t row = random_.below(kind == 0 ? kEdgeCases : hard_.size());
    const uint32_t inside = kind == 1 ? random_.below(uint64_t{1} << 32) : hard_[row][0];
    return {inside / count * count, count};
  }

 private:
  std::vector<builtins::InputRow> hard_;
  search::Random random_{1};
};

class EachFunction : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Sweep, EachFunction, testing::ValuesIn(functionsOfOneFloat()),
                         [](const auto& each) { return each.param; });

void expectSame(const Counts& screened, const Counts& scalar) {
  EXPECT_EQ(screened.kinds, scalar.kinds);
  EXPECT_EQ(screened.histogram, scalar.histogram);
  EXPECT_TRUE(screened.examples == scalar.examples);
  // Along a run, the host's estimates may wobble in their last bit.
  EXPECT_NEAR(screened.worstError, scalar.worstError, 1e-8 + 1e-14 * scalar.worstError);
}

TEST_P(EachFunction, TheCheckerCountsWhatTheReferenceDoes) {
  search::Random random(std::hash<std::string>()(GetParam()));
  const Subject plain(GetParam(), kFloat, {});
  Blocks blocks(plain);
  for (unsigned round = 0; round < kEffort * kHabitNames.size(); ++round) {
    const auto habit = static_cast<Habit>(round % kHabitNames.size());
    const bool isEmbedded = random.percent(10);
    const Subject subject(GetParam(), kFloat,
                          {.f32 = {habit == Habit::Flushes || random.percent(30), isEmbedded, !isEmbedded},
                           .embedded = isEmbedded});
    const size_t output = random.below(subject.outputs().size());
    Counts screened, scalar;
    Checker checker(subject, output, screened, availableSimd()[random.below(availableSimd().size())]);
    for (const uint32_t count : {256, 256, 4096, 256}) {
      const Block block = blocks.next(count);
      SCOPED_TRACE(testing::Message()
                   << "output " << output << " " << kHabitNames[static_cast<size_t>(habit)] << " from "
                   << std::hex << block.first << (subject.mayFlush() ? ", flushing" : "")
                   << (isEmbedded ? ", embedded" : ""));
      const std::vector<uint32_t> values =
          resultsOf(habit, subject.outputs()[output], block, roundedResults(subject, output, block));
      checker.check(block, values.data());
      for (uint32_t i = 0; i < count; ++i)
        scalar.add(subject.judge(output, {block.first + i}, values[i]), {block.first + i, output, values[i]});
      expectSame(screened, scalar);
      if (HasFailure()) return;
    }
  }
}

// The first exact value lies a hair beyond a power of two, and the others under it.
TEST(Sweep, ARunEndsWhereTheUlpChanges) {
  const Subject subject("tgamma", kFloat, {});
  const Block block{0x80800000, 256};
  Counts counts;
  Checker(subject, 0, counts).check(block, std::vector<uint32_t>(block.count).data());
  EXPECT_EQ(counts.worst.input, block.first + 1);
  EXPECT_NEAR(counts.worstError, 0x1p24 - 2, 1e-3);
}

TEST_P(EachFunction, TheReferenceIsRarelyAsked) {
  const Subject subject(GetParam(), kFloat, {});
  const size_t output = subject.outputs().size() - 1;
  constexpr uint32_t kCount = 4096;
  const uint32_t blocks = 16 * kEffort;
  std::array<Counts, kHabitNames.size()> counts;
  std::vector<Checker> checkers;
  checkers.reserve(counts.size());
  for (Counts& each : counts) checkers.emplace_back(subject, output, each);
  for (uint32_t i = 0; i < blocks; ++i) {
    const uint32_t share = 0x80000000 / blocks * 2;
    const Block block{(i * share + (i + 1) * 0x9e3779b9 % share) / kCount * kCount, kCount};
    const std::vector<uint32_t> rounded = roundedResults(subject, output, block);
    for (size_t habit = 0; habit < checkers.size(); ++habit)
      checkers[habit].check(
          block, resultsOf(static_cast<Habit>(habit), subject.outputs()[output], block, rounded).data());
  }
  for (size_t habit = 0; habit < checkers.size(); ++habit) {
    EXPECT_EQ(counts[habit].values(), blocks * kCount);
    // One of the blocks may be all new maxima, or hold the first violations. A slow region would take more.
    EXPECT_LE(checkers[habit].judgements(), blocks * kCount / 50 + 2 * kCount) << kHabitNames[habit];
  }
}

// The fourth difference over five points is the fourth derivative somewhere between them.
void expectCurveHolds(const Function& function, const Curve& curve, const Block& block) {
  const uint32_t gap = block.count / 4 - 1;
  std::array<Big<512>, 5> values;
  for (uint32_t i = 0; i < values.size(); ++i) function.precise(values[i], {block.at(i * gap), 0, 0, kF32});
  const double size =
      std::max(std::abs(mpfr_get_d(values[0], MPFR_RNDA)), std::abs(mpfr_get_d(values[4], MPFR_RNDA)));
  for (size_t order = 1; order < values.size(); ++order) {
    for (size_t i = 0; i + order < values.size(); ++i)
      mpfr_sub(values[i], values[i + 1], values[i], MPFR_RNDN);
    for (size_t i = 1; order == 1 && i < 4; ++i) EXPECT_GE(mpfr_sgn(values[0]) * mpfr_sgn(values[i]), 0);
  }
  const double width = block.at(gap) - block.front();
  EXPECT_LE(std::abs(mpfr_get_d(values[0], MPFR_RNDZ)),
            curve.fourthDerivative(block.span(), size) * std::pow(width, 4) * 1.01 + size * 0x1p-500);
}

TEST_P(EachFunction, EstimatesLieWithinTheirMarginOfMpfr) {
  const Subject subject(GetParam(), kFloat, {});
  const Function* function = subject.outputs()[0].function;
  if (function == nullptr || function->precise == nullptr) {
    EXPECT_TRUE(!subject.outputs()[0].gauge || subject.outputs()[0].gauge->bound == 0.5)
        << "only exact ones need no margin";
    return;
  }
  const Curve curve = curveOf(function->name);
  ASSERT_NE(curve.fourthDerivative, nullptr);
  Blocks blocks(subject);
  search::Random random(2);
  unsigned compared = 0;
  for (unsigned round = 0; round < 40 * kEffort; ++round) {
    const Estimator estimator(*function, curve, availableSimd()[round % availableSimd().size()]);
    Block block = blocks.next(Block::kMost);
    if (block.front() == 0 || !std::isfinite(block.front())) continue;
    while (!estimator.fit(block))
      block = {block.first + block.count / 4 * static_cast<uint32_t>(random.below(4)), block.count / 4};
    SCOPED_TRACE(testing::Message() << block.count << " from " << std::hex << block.first);
    const Approximation approximation = *estimator.fit(block);
    if (approximation.method == Approximation::Method::Cubic && round % 4 == 0)
      expectCurveHolds(*function, curve, block);
    std::vector<double> estimates(std::min<size_t>(block.count, kChunk));
    const uint32_t place = random.below(block.count / estimates.size()) * estimates.size();
    estimator.fill(approximation, block, place, estimates);
    for (int sample = 0; sample < 8; ++sample) {
      const uint32_t i = random.below(estimates.size());
      if (!(std::abs(estimates[i]) < 0x1p129)) continue;
      Big<128> error;
      function->precise(error, {block.at(place + i), 0, 0, kF32});
      mpfr_sub_d(error, error, estimates[i], MPFR_RNDN);
      const double margin = approximation.margin.at(std::abs(estimates[i])) + 0x1p-499;
      EXPECT_LE(std::abs(mpfr_get_d(error, MPFR_RNDN)), margin) << i;
      EXPECT_LE(std::abs(estimator.at(block.at(place + i)) - estimates[i]), margin) << i;
      ++compared;
    }
  }
  EXPECT_GT(compared, 50U);
}

TEST(Sweep, TheHostsSinesAreAsGoodAsRotationsNeed) {
  search::Random random(3);
  for (unsigned round = 0; round < 4000 * kEffort; ++round) {
    const bool inHalfTurns = round % 2 == 0;
    const double x =
        std::ldexp(random.below(1 << 24), static_cast<int>(random.below(inHalfTurns ? 35 : 139)) - 34);
    const Angle angle(x, inHalfTurns);
    Big<53> sine, cosine;
    (inHalfTurns ? mpfr_sinpi : mpfr_sin)(sine, Big<53>(x), MPFR_RNDN);
    (inHalfTurns ? mpfr_cospi : mpfr_cos)(cosine, Big<53>(x), MPFR_RNDN);
    ASSERT_NEAR(angle.sine, mpfr_get_d(sine, MPFR_RNDN), Angle::kError / 4) << x;
    ASSERT_NEAR(angle.cosine, mpfr_get_d(cosine, MPFR_RNDN), Angle::kError / 4) << x;
  }
}

TEST(Sweep, ErrorsAreRoundedToThreePlacesForTheHistogram) {
  for (const auto& [error, bin] :
       {std::pair{0.0, 0}, {0.5004, 0}, {0.5006, 1}, {1.0, 1}, {3.0, 3}, {16384.0, 15}, {1e38, 16}})
    EXPECT_EQ(binOf(error), bin) << error;
}

TEST(Sweep, EachInputIsDealtToOneLane) {
  const Subject subject("exp", kFloat, {});
  for (const uint64_t samples : {0, 1, 1000, 3'000'001}) {
    for (const unsigned width : {1, 3, 16}) {
      const Inputs inputs(subject, 0, samples);
      const Chunks schedule(inputs, width, 1 << 22);
      std::set<std::pair<uint64_t, uint64_t>> strips;
      for (uint64_t batch = 0; batch < schedule.batches(); ++batch) {
        for (unsigned lane = 0; lane < width; ++lane) {
          const auto [first, count] = schedule.stripOf(batch, lane);
          ASSERT_TRUE(count == 0 || strips.emplace(first, count).second);
          ASSERT_TRUE(count == 0 || batch > 3 || schedule.batchOf(first + count - 1) == batch);
        }
      }
      uint64_t next = 0;
      for (const auto& [first, count] : strips) ASSERT_EQ(first, std::exchange(next, first + count));
      EXPECT_EQ(next, samples == 0 ? uint64_t{1} << 32 : samples);
    }
  }
}

}  // namespace
}  // namespace clv::sweep
