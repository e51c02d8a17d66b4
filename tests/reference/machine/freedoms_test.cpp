// What compilers may do beyond the plain reading of a kernel, and the rules that can be waived.
#include <cmath>

#include "tests/reference/machine/harness.h"

namespace clv::machine {
namespace {

KernelRun under(const std::string& option, const std::string& body) {
  return KernelRun(body, {}, "", {option});
}

TEST(Contraction, ReachesThroughAWideningAndANarrowing) {
  const float x = 1.3493538F;
  const std::string start = "float x = fin[0] * 2 * 1.3493538f;";
  const float fused = std::fma(-x, x, 1.0F), apart = 1 - x * x;
  ASSERT_NE(fused, apart);
  for (const char* sum : {"1.0 - x * x", "1.0 + (double)(x * x) * -1", "1.0f - (float)((double)x * x)",
                          "1.0f - (float)(double)(x * x)"}) {
    KernelRun run(start + "fout[0] = " + sum + ";");
    EXPECT_TRUE(run.allowsFloat(0, fused) && run.allowsFloat(0, apart)) << sum;
    EXPECT_FALSE(run.allowsFloat(0, std::nextafter(std::max(fused, apart), 1.0F))) << sum;
  }
  EXPECT_TRUE(KernelRun(start + "fout[0] = (double)(x * x) * 3;").fout(0).isExact());
}

TEST(FoldedChoices, MayFlushAValueThatWasCompared) {
  const std::string start = "float a = as_float(in[5]), b = fin[0];";
  for (const char* choice :
       {"out[0] = as_int(a < b ? a : b);", "int x = as_int(a), y = as_int(b); out[0] = a < b ? x : y;",
        "union { float f; int i; } u; u.f = a < b ? a : b; out[0] = u.i;",
        "out[0] = as_int(select(b, a, isless(a, b)));"}) {
    KernelRun run = under("-cl-denorms-are-zero", start + choice);
    EXPECT_TRUE(run.allowsInt(0, 0) && run.allowsInt(0, 5)) << choice;
    EXPECT_EQ(KernelRun(start + choice).exactInt(0), 5);
  }
}

TEST(FoldedChoices, LeaveOtherValuesAlone) {
  EXPECT_EQ(under("-cl-denorms-are-zero",
                  "out[0] = as_int(as_float(in[5])); fout[0] = fin[0] < fin[1] ? fin[0] : fin[1];")
                .exactInt(0),
            5);
}

TEST(Flushing, ByOptionLeavesHalfAlone) {
  const std::string body =
      "\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nout[0] = as_ushort(as_half((ushort)in[1]) + "
      "as_half((ushort)in[2]));";
  EXPECT_EQ(under("-cl-denorms-are-zero", body).exactInt(0), 3);
}

TEST(SignedZeros, MayComeThroughAnIntegerWhereTheyDoNotCount) {
  const std::string roundTrip = "fout[0] = (int)-fin[0];";
  EXPECT_TRUE(under("-cl-no-signed-zeros", roundTrip).allowsFloat(0, -0.0F));
  EXPECT_FALSE(KernelRun(roundTrip).allowsFloat(0, -0.0F));
}

TEST(Waivers, EachFreesOnlyItsOwnRule) {
  const std::string nan = "float nan = as_float(0x7fc00000 + in[0]), zero = fin[0] - 0.5f;";
  const std::pair<Contested, std::string> rules[]{
      {Contested::SaturatedNan, "out[0] = convert_int_sat(nan);"},
      {Contested::FastNormalizeOfNan, "out[0] = isnan(fast_normalize(nan));"},
      {Contested::NextAfterEqualZero, "out[0] = as_int(nextafter(zero, -zero));"},
      {Contested::RoundedIntoRange, "out[0] = convert_uint_rtp(-fin[0]);"},
      {Contested::FloatCompareExchange,
       "float expected = -zero; out[0] = atomic_compare_exchange_strong((global atomic_float*)fout, "
       "&expected, 1.0f);"}};
  for (const auto& [rule, body] : rules) {
    const Waivers others{Waivers::all().bits & ~Waivers::of(rule).bits};
    EXPECT_TRUE(KernelRun(nan + body, {}, "", {}, others).out(0).isExact()) << body;
    EXPECT_FALSE(KernelRun(nan + body, {}, "", {}, Waivers::of(rule)).out(0).isExact()) << body;
  }
  EXPECT_EQ(KernelRun(nan + rules[0].second, {}, "", {"-cl-std=CL3.1"}, Waivers::all()).exactInt(0), 0);
}

TEST(Waivers, OnlyUnsafeMathMayReturnASubnormalThatItTakesForZero) {
  constexpr float kSubnormal = 0x1.fffffcp-127F;
  const auto allows = [](const std::string& call, const std::string& option, Waivers waivers) {
    const std::string body = "float x = as_float(0x7fffff + in[0]); fout[0] = " + call + ";";
    return KernelRun(body, {}, "", {"-cl-std=CL3.0", option}, waivers).allowsFloat(0, kSubnormal);
  };
  const Waivers waived = Waivers::of(Contested::SubnormalForZero);
  EXPECT_TRUE(allows("remainder(x, FLT_MIN)", "-cl-unsafe-math-optimizations", waived));
  EXPECT_FALSE(allows("remainder(x, FLT_MIN)", "-cl-unsafe-math-optimizations", {}));
  EXPECT_FALSE(allows("remainder(x, FLT_MIN)", "-cl-denorms-are-zero", waived));
  EXPECT_FALSE(allows("exp(x)", "-cl-unsafe-math-optimizations", waived));
}

TEST(Waivers, RestrictThenExcludesOtherWorkItems) {
  const auto outcomeOf = [](const std::string& index, Waivers waivers) {
    const std::string body =
        "global int* restrict p = out; p[l] = 1; barrier(CLK_GLOBAL_MEM_FENCE); fout[l] = p[" + index + "];";
    return KernelRun(body, {2, 2}, "", {}, waivers).outcome();
  };
  EXPECT_EQ(outcomeOf("1 - l", {}), "defined");
  EXPECT_EQ(outcomeOf("1 - l", Waivers::all()), "broken restrict");
  EXPECT_EQ(outcomeOf("l", Waivers::all()), "defined");
}

}  // namespace
}  // namespace clv::machine
