// Which operations reach a pinned value, and that a pass needs one.
#include "tests/reference/search/plans.h"

namespace clv::search {
namespace {

const std::string kUnbounded = "native_sin(1e30f + b[x])";

Plan planOver(const std::string& body) {
  return planOf(kernel("global float* a, global const float* b, global float* c", body));
}

TEST(Observed, FollowsValuesThroughMemoryCallsAndBranches) {
  const char* throughLocal =
      "local float t[1024]; int l = get_local_id(0); t[l] = b[x] * 3; "
      "barrier(CLK_LOCAL_MEM_FENCE); a[x] = t[0];";
  for (const char* body :
       {"a[x] = b[x] * 3 + 1;", "float t[2] = {b[x] * 3, b[x] + 1}; a[x] = t[x & 1];",
        "if (b[x] * 3 > 1) a[x] = 7;", throughLocal, "a[x] = work_group_reduce_max(b[x] * 3);"}) {
    const Plan plan = planOver(body);
    EXPECT_EQ(plan.outlook, Outlook::Pass) << body;
    EXPECT_EQ(plan.observed, 1) << body;
  }
}

TEST(Observed, LeavesOutWhatIsOverwrittenUnboundedOrMultipliedByZero) {
  for (const std::string& hidden : {std::string("c[x] = b[x] - 2; c[x] = 0;"), "c[x] = " + kUnbounded + ";",
                                    std::string("c[x] = (b[x] - 2) * (float)(x - x);")}) {
    const Plan plan = planOver("a[x] = b[x] * 3; " + hidden);
    EXPECT_EQ(plan.outlook, Outlook::Pass) << hidden;
    EXPECT_LT(plan.observed, 0.9) << hidden;
    EXPECT_GT(plan.observed, 0.2) << hidden;
  }
}

TEST(Observed, ACopyOrAConstantDoesNotCarryAKernelThatComputes) {
  const std::string unbounded = "\nc[x] = " + kUnbounded + ";";
  for (const std::string pinned : {"a[x] = b[x];", "a[x] = 1;", "a[2 * x + 1] = b[x + 3];"}) {
    EXPECT_EQ(planOver(pinned).outlook, Outlook::Pass) << pinned;
    const Plan plan = planOver(pinned + unbounded);
    EXPECT_EQ(plan.outlook, Outlook::Undetermined) << pinned;
    EXPECT_THAT(plan.reason, HasSubstr("nothing computed is pinned at line 3"));
  }
}

TEST(Observed, NorDoesOneByteOfAWord) {
  EXPECT_EQ(planOf(kernel("global uchar4* a, global const uchar4* p, global const float* b",
                          "a[x] = (uchar4)((uchar3)convert_uchar_sat(" + kUnbounded + "), p[x].w);"))
                .outlook,
            Outlook::Undetermined);
}

TEST(Observed, NorInASequence) {
  const std::string sequence =
      "// clverdict: sequence k\n// clverdict: buffer a count=4\n// clverdict: buffer b count=4 range=1,2\n"
      "// clverdict: buffer c count=4\n// clverdict: step k global=4 local=4\n";
  const auto outlookOf = [&](const std::string& value) {
    return planOf(sequence + kernel("global float* a, global float* b, global float* c",
                                    "a[x] = b[x]; c[x] = " + value + ";"))
        .outlook;
  };
  EXPECT_EQ(outlookOf(kUnbounded), Outlook::Undetermined);
  EXPECT_EQ(outlookOf("b[x] * 3"), Outlook::Pass);
}

}  // namespace
}  // namespace clv::search
