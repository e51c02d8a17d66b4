// The launches of one plan are like real ones, and unlike each other.
#include <bit>

#include "tests/reference/search/plans.h"

namespace clv::search {
namespace {

template <typename Test>
bool hasLaunch(const Plan& plan, const Test& test) {
  return std::ranges::any_of(plan.trials, [&](const PlannedTrial& planned) { return test(planned.spec); });
}

int64_t valueOf(const LaunchSpec& spec, const std::string& name) {
  return std::stoll(spec.arguments.at(name).content->values.at(0));
}

bool leavesGroupToDriver(const LaunchSpec& spec) { return spec.localIsNull; }

TEST(Variations, HaveAnOddGroupAnOffsetAndANullLocalSize) {
  const Plan plan = planOf(kernel("global int* a", "a[x] = 3 * x;"));
  EXPECT_TRUE(hasLaunch(plan, [](auto& spec) { return !std::has_single_bit(spec.local[0]); }));
  EXPECT_TRUE(hasLaunch(plan, [](auto& spec) { return !spec.offset.empty(); }));
  EXPECT_TRUE(hasLaunch(plan, leavesGroupToDriver));
}

TEST(Variations, LeaveTheGroupToTheDriverOnlyIfNoChoiceMatters) {
  const std::string barrier = "barrier(CLK_LOCAL_MEM_FENCE);";
  EXPECT_TRUE(hasLaunch(planOf(kernel("global int* a", barrier + "a[x] = 3 * x;")), leavesGroupToDriver));
  for (const std::string& body :
       {std::string("a[x] = get_local_id(0);"), std::string("a[x] = get_group_id(0);"),
        "local int t[64]; t[get_local_id(0)] = x;" + barrier + "a[x] = t[0];",
        "if (x < 64) " + barrier + "a[x] = 3 * x;"})
    EXPECT_FALSE(hasLaunch(planOf(kernel("global int* a", body)), leavesGroupToDriver)) << body;
}

TEST(Variations, APinnedNullLocalSizeMustNotMatterEither) {
  const std::string launch = "// clverdict: launch global=12 local=null\n";
  EXPECT_EQ(planOf(launch +
                   kernel("global int* a", "a[x] = get_group_id(0) * get_local_size(0) + get_local_id(0);"))
                .outlook,
            Outlook::Pass);
  const Plan plan = planOf(launch + kernel("global int* a", "a[x] = get_local_size(0) == 6;"));
  EXPECT_EQ(plan.outlook, Outlook::Undetermined);
  EXPECT_TRUE(plan.trials.empty());
}

TEST(Variations, HaveSizesBelowAndFarAboveTheRangeAndNegativeOnes) {
  const Plan plan =
      planOf(kernel("global int* a, int n", "for (int i = x; i < n; i += get_global_size(0)) a[i] = 3 * i;"));
  const auto range = [](const LaunchSpec& spec) { return static_cast<int64_t>(spec.global[0]); };
  EXPECT_TRUE(hasLaunch(plan, [&](auto& spec) { return valueOf(spec, "n") < 0; }));
  EXPECT_TRUE(hasLaunch(plan, [&](auto& spec) {
    return valueOf(spec, "n") > 2 * range(spec) && valueOf(spec, "n") % range(spec) != 0;
  }));
}

TEST(Variations, TieEachComparison) {
  const Plan plan = planOf("kernel void k(global int* out, int a, int b) { *out = a + 1000 >= b; }");
  EXPECT_TRUE(hasLaunch(plan, [](auto& spec) { return valueOf(spec, "a") + 1000 == valueOf(spec, "b"); }));
  EXPECT_TRUE(hasLaunch(plan, [](auto& spec) { return valueOf(spec, "a") + 1000 < valueOf(spec, "b"); }));
}

TEST(Variations, MakeOnlyATestedBufferNull) {
  const Plan plan = planOf(kernel("global int* a, global const int* b", "a[x] = b ? b[x] : -x;"));
  EXPECT_TRUE(hasLaunch(plan, [](auto& spec) { return spec.arguments.at("b").isNull; }));
  EXPECT_FALSE(hasLaunch(plan, [](auto& spec) { return spec.arguments.at("a").isNull; }));
  EXPECT_EQ(plan.coverage, 1);
}

TEST(Variations, FindTheGroupThatTheSourceWasWrittenFor) {
  const Plan tiled = planOf(kernel("global int* a, int pitch", R"(
    int i = get_group_id(0) * 12 + get_local_id(0), j = get_group_id(1) * 12 + get_local_id(1);
    a[j * pitch + i] = i - j;)"));
  EXPECT_EQ(tiled.trials.front().spec.local, (std::vector<uint64_t>{12, 12}));
  const Plan summed = planOf(kernel("global int* a, global const uchar* b", R"(
    local int t[180]; t[get_local_id(0)] = b[x]; barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    if (get_local_id(0) == 0) { for (int i = 0; i < 180; ++i) sum += t[i]; a[get_group_id(0)] = sum; })"));
  EXPECT_EQ(summed.trials.front().spec.local, std::vector<uint64_t>{180});
  EXPECT_TRUE(summed.hazards.empty());
}

TEST(Variations, KeepWhatADirectiveFixes) {
  const Plan plan = planOf("// clverdict: launch global=32 local=8\n// clverdict: arg n values=20\n" +
                           kernel("global int* a, int n", "if (x < n) a[x] *= 3;"));
  EXPECT_GT(plan.trials.size(), 1U);
  EXPECT_FALSE(hasLaunch(plan, [](auto& spec) {
    return spec.global[0] != 32 || spec.local[0] != 8 || !spec.offset.empty() || valueOf(spec, "n") != 20;
  }));
}

TEST(Contention, TicketsAreAPermutation) {
  const Plan plan = planOf("// clverdict: arg n values=0\n" +
                           kernel("global int* a, global int* n", "a[atomic_inc(n)] = 3 * x;"));
  const PlannedTrial& planned = plan.trials.front();
  ASSERT_GE(planned.spec.global[0], 64U);
  EXPECT_EQ(planned.allowed[0].permuted.size(), planned.spec.global[0]);
  EXPECT_EQ(planned.allowed[0].permuted[1], ValueRecord{3});
  EXPECT_TRUE(plan.practical);
}

TEST(Contention, JobsFromAQueueAreNoPermutation) {
  const Plan plan = planOf(
      "// clverdict: launch global=64 local=16\n// clverdict: arg n values=0\n" +
      kernel("global int* a, global int* n",
             "int sum = 0; for (int t = atomic_inc(n); t < 100; t = atomic_inc(n)) sum += t; a[x] = sum;"));
  EXPECT_TRUE(plan.trials.at(0).allowed[0].permuted.empty());
  EXPECT_EQ(plan.trials.at(0).allowed[0].loose.size(), 64U);
}

TEST(Contention, AGroupThatWaitsForItsOwnMembersIsNotLaunched) {
  const Plan plan = planOf(
      "// clverdict: launch global=16 local=16\n// clverdict: arg n values=0\n" +
      kernel("global int* a, global int* n",
             "int t = atomic_inc(n); while (atomic_add(n + 1, 0) != t) {} a[x] = t; atomic_inc(n + 1);"));
  EXPECT_TRUE(plan.trials.empty());
}

TEST(Variations, NoDriverGetsToPickAGroupThatOverflowsItsStack) {
  const Plan plan = planOf(kernel("global int* a", "int t[8192]; t[x] = 3 * x; a[x] = t[x];"));
  EXPECT_EQ(plan.outlook, Outlook::Pass);
  EXPECT_FALSE(hasLaunch(plan, [](auto& spec) { return spec.localIsNull; }));
}

TEST(Contention, WhatDependsOnTheOrderInAnotherWayStaysOpen) {
  for (const char* body :
       {"a[x] = atomic_add(n, x);", "a[x] = atomic_xchg(n, x);", "a[x] = atomic_inc(n) * x;"}) {
    const Plan plan = planOf("// clverdict: launch global=64 local=16\n// clverdict: arg n values=0\n" +
                             kernel("global int* a, global int* n", body));
    const AllowedMemory& allowed = plan.trials.at(0).allowed[0];
    EXPECT_TRUE(allowed.permuted.empty()) << body;
    EXPECT_EQ(allowed.loose.size(), 64U) << body;
  }
}

}  // namespace
}  // namespace clv::search
