// Launches that are beyond the budget, and launches whose arguments share memory.
#include <cstring>

#include "tests/reference/search/plans.h"

namespace clv::search {
namespace {

constexpr uint64_t kSmallBudget = 120'000;

std::string large(const std::string& body, const std::string& local = "32",
                  const std::string& count = " count=65536") {
  return "// clverdict: launch global=65536 local=" + local +
         "\n// clverdict: arg in count=65536 range=1,99\n" + "// clverdict: arg out" + count + " values=0\n" +
         kernel("global const int *in, global int *out", body);
}

Plan sampleOf(const std::string& source, uint64_t seed = 0) {
  return planOf(source, seed, {}, {}, kSmallBudget);
}

TEST(Sampling, AgreesWithTheWholeLaunchAndHasBothEnds) {
  const std::string plain = "out[65535 - x] = in[x] * 3 + x;";
  const std::string shared =
      "local int slots[32]; slots[x % 32] = in[x]; barrier(CLK_LOCAL_MEM_FENCE); out[x] = slots[31 - x % 32] "
      "+ 1;";
  for (const std::string& source : {large(plain), large(plain, "null"), large(shared)}) {
    const Plan whole = planOf(source), sample = sampleOf(source);
    ASSERT_EQ(sample.outlook, Outlook::Pass) << sample.reason;
    EXPECT_FALSE(whole.sampled);
    const AllowedMemory &all = whole.trials.at(0).allowed[1], &some = sample.trials.at(0).allowed[1];
    uint64_t bytes = 0;
    for (const auto& [begin, end] : some.written) {
      EXPECT_EQ(std::memcmp(&some.exact[begin], &all.exact[begin], end - begin), 0);
      bytes += end - begin;
    }
    EXPECT_GT(some.written.size(), 2U);
    EXPECT_EQ(some.written.front().begin, 0U);
    EXPECT_EQ(some.written.back().end, 4U * 65536);
    EXPECT_DOUBLE_EQ(sample.sampled.value_or(0), static_cast<double>(bytes) / (4 * 65536));
    // The input and the guard zone stay checked.
    EXPECT_EQ(some.openBytes, 4U * 65536);
    EXPECT_EQ(sample.trials[0].allowed[0].openBytes, 0U);
  }
}

TEST(Sampling, PinsNothingThatOtherGroupsMayChange) {
  const Plan plan = sampleOf(large("atomic_add(out, in[x]);"));
  EXPECT_EQ(plan.outlook, Outlook::Undetermined);
  EXPECT_EQ(plan.checked, 0);
}

TEST(Sampling, FindsUndefinedBehaviourInTheLastGroup) {
  const Plan plan = sampleOf(large("out[x] = in[x + 1];"));
  EXPECT_EQ(plan.outlook, Outlook::Undefined);
  EXPECT_THAT(plan.reason, HasSubstr("out of bounds"));
}

TEST(Sampling, NeedsTheLengthOfEveryBuffer) {
  const Plan plan = sampleOf(large("out[x] = in[x] + 1;", "32", ""));
  EXPECT_EQ(plan.outlook, Outlook::Undetermined);
  EXPECT_TRUE(plan.trials.empty());
}

std::string sharing(const std::string& a, const std::string& b,
                    const std::string& body = "a[x] = b[x] + 1;") {
  return "// clverdict: launch global=4 local=4\n// clverdict: arg a " + a + "\n// clverdict: arg b " + b +
         "\n" + kernel("global int *a, global int *b", body);
}

TEST(SharedMemory, IsOneObjectWithAViewForEachArgument) {
  const Plan plan = planOf(sharing("count=64 increasing=0,1 part=0,16", "buffer=a part=128,16"));
  ASSERT_EQ(plan.outlook, Outlook::Pass) << plan.reason;
  const PlannedTrial& planned = plan.trials.front();
  ASSERT_EQ(planned.trial.memory.size(), 1U);
  EXPECT_EQ(planned.trial.launches[0].arguments[1].view, (View{0, 128, 16}));
  EXPECT_EQ(planned.allowed[0].exact[4], 34);
  EXPECT_EQ(parseDirectives(formatSpec(planned.spec), "").specsFor(""), std::vector{planned.spec});
}

TEST(SharedMemory, CanRaceAndMayNotFitTheDevice) {
  EXPECT_THAT(planOf(sharing("count=8 range=0,9", "buffer=a", "a[x] = b[x + 1];")).reason, HasSubstr("race"));
  EXPECT_EQ(planOf(sharing("count=64 range=0,9", "buffer=a part=4,16")).outlook, Outlook::Skip);
}

TEST(SharedMemory, NeedsAnEarlierOwnerOfKnownLength) {
  EXPECT_THROW(planOf(sharing("buffer=b", "count=4")), std::invalid_argument);
  EXPECT_THROW(planOf(sharing("range=0,9", "buffer=a")), std::invalid_argument);
  EXPECT_THROW(planOf(sharing("count=4", "buffer=a count=4")), std::invalid_argument);
}

}  // namespace
}  // namespace clv::search
