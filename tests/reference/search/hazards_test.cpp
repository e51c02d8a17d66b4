// A kernel's own bugs are named, and the search's wrong guesses are not.
#include "tests/reference/search/plans.h"

namespace clv::search {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const std::string kBarrier = "barrier(CLK_LOCAL_MEM_FENCE);",
                  kTile = "local int t[256]; int l = get_local_id(0);";

std::vector<std::string> hazardsOf(const std::string& body, const std::string& directives = "") {
  std::vector<std::string> hazards;
  for (const Hazard& hazard :
       planOf(kernel("global int* a, global int* b, int n", body) + directives).hazards)
    hazards.push_back(hazard.kind + " " + std::to_string(hazard.line));
  return hazards;
}

TEST(Hazards, ARaceThatOnlyGroupsOfOneEscape) {
  const auto sharing = [](const std::string& between) {
    return hazardsOf(kTile + "t[l] = x;" + between + "a[x] = t[(l + 1) % get_local_size(0)];");
  };
  EXPECT_THAT(sharing(""), ElementsAre("data race 2"));
  EXPECT_THAT(sharing(kBarrier), IsEmpty());
}

TEST(Hazards, ARaceThatOnlyGroupsTooSmallForTheirTileEscape) {
  const auto reversing = [](const std::string& between) {
    return hazardsOf("local int t[64]; int l = get_local_id(0); t[l] = a[x];" + between +
                     "a[x] = t[63 - l];");
  };
  EXPECT_THAT(reversing(""), ElementsAre("data race 2"));
  EXPECT_THAT(reversing(kBarrier), IsEmpty());
}

TEST(Hazards, ARaceThatOnlyASingleGroupEscapes) {
  EXPECT_THAT(hazardsOf("if (x == 0) *a = 0; barrier(CLK_GLOBAL_MEM_FENCE);\nif (b[x] & 1) atomic_inc(a);"),
              ElementsAre("data race 3"));
}

TEST(Hazards, ARaceThatOnlyATreeOfOneLevelOrALoopOfOneRoundEscapes) {
  const std::string filled = kTile + "t[l] = b[x];" + kBarrier;
  EXPECT_THAT(
      hazardsOf(filled + "for (int s = get_local_size(0) / 2; s > 0; s /= 2) if (l < s) t[l] += t[l + s];"
                         "if (l == 0) a[get_group_id(0)] = t[0];"),
      ElementsAre("data race 2"));
  EXPECT_THAT(hazardsOf(kTile + "int s = 0; for (int j = 0; j < n; ++j) { t[l] = b[x] ^ j;" + kBarrier +
                        "s += t[l ^ 1]; } a[x] = s;"),
              ElementsAre("data race 2"));
}

TEST(Hazards, AnOutputThatIsUnsetForSomeDataOnly) {
  EXPECT_THAT(hazardsOf("int r; if (b[x] > 0) r = b[x] / 2; else if (b[x] < 0) r = b[x] / 3; a[x] = r;"),
              ElementsAre("uninitialised output 2"));
  EXPECT_THAT(hazardsOf("int r; if (n == 1) r = b[x] / 2; else if (n == 2) r = b[x] / 3; a[x] = r;"),
              IsEmpty());
}

TEST(Hazards, NotAGroupThatSpansRowsWhereTheKernelHasOneForEach) {
  EXPECT_THAT(planOf("kernel void k(global int* a) {" + kTile +
                     "int row = get_global_id(1); t[l] = a[row * 64 + l];" + kBarrier +
                     "a[row * 64 + l] = t[l ^ 1] / 2; }")
                  .hazards,
              IsEmpty());
}

TEST(Hazards, NotRowsThatRunIntoEachOther) {
  const auto storing = [](const std::string& index) {
    return planOf(
               "__attribute__((reqd_work_group_size(8, 8, 1))) kernel void k(global int* a, int n) {"
               "int x = get_global_id(0), y = get_global_id(1); a[" +
               index + "] = n * 3; a[4096 + y * 1024 + x] = y; }")
        .hazards;
  };
  EXPECT_THAT(storing("y * (n & 3) + x"), IsEmpty());
  EXPECT_THAT(storing("y * (n & 3)"), testing::SizeIs(1));
}

TEST(Hazards, ABarrierThatOnlyAWholeGroupReaches) {
  EXPECT_THAT(hazardsOf(kTile + "if (x >= n) return; t[l] = b[x];\n" + kBarrier + "a[x] = t[l ^ 1];"),
              ElementsAre("divergent barrier 3"));
}

TEST(Hazards, TwoRacesAreBorneAndStillRun) {
  const std::string sameValue = kTile + "t[l / 2] = b[l / 2];" + kBarrier + "a[x] = t[0] / 2;",
                    localFence = "b[x] = 3 * x;" + kBarrier + "a[x] = b[x ^ 1];";
  for (const std::string& body : {sameValue, localFence}) {
    const Plan plan =
        planOf(kernel("global int* a, global int* b", body) + "// clverdict: launch global=64 local=32\n");
    EXPECT_EQ(plan.outlook, Outlook::Pass) << body;
    ASSERT_EQ(plan.hazards.size(), 1U) << body;
    EXPECT_EQ(plan.hazards[0].kind, "data race");
  }
}

TEST(Hazards, AnUninitialisedValueThatReachesAnOutput) {
  EXPECT_THAT(hazardsOf(kTile + "b[x] = 3 * x;\nt[l] += x; a[x] = t[l];"),
              ElementsAre(testing::StartsWith("uninitialised output")));
  EXPECT_THAT(hazardsOf("int sum; for (int i = 0; i < n; ++i) sum += b[i]; a[x] = sum;"),
              ElementsAre("uninitialised output 2"));
}

TEST(Hazards, AnythingInALaunchThatTheUserPinned) {
  const std::string launch = "// clverdict: launch global=64 local=32\n// clverdict: arg a count=";
  EXPECT_THAT(hazardsOf("a[x] = 3 * x;", launch + "64\n" + launch + "60\n"), ElementsAre("out of bounds 2"));
}

TEST(Hazards, NotOurOwnGuesses) {
  for (const char* body :
       {"a[get_global_id(1) * n + x] = x - get_global_id(1);", "a[b[x]] = x;", "a[x] = b[x - 1];"})
    EXPECT_THAT(hazardsOf(body), IsEmpty()) << body;
  EXPECT_THAT(planOf("kernel void k(global int* a, global int* b) { *a = atomic_add(b, 42); }").hazards,
              IsEmpty());
  EXPECT_THAT(planOf("kernel void k(global int* a) { if (get_local_id(0) == 0) a[0] += a[1]; }").hazards,
              IsEmpty());
}

}  // namespace
}  // namespace clv::search
