// What the launch search works out unaided, and what it does with specs.
#include "tests/reference/search/plans.h"

namespace clv::search {
namespace {

TEST(Search, SkipsAGlobalVariableThatNoAllocationCouldHold) {
  const auto outlookWith = [](const std::string& size) {
    return planOf("global uchar heap[" + size + "];" + kernel("global uchar* a", "a[x] = heap[x] + 1;"))
        .outlook;
  };
  EXPECT_EQ(outlookWith("4096"), Outlook::Pass);
  EXPECT_EQ(outlookWith("1UL << 40"), Outlook::Skip);
}

TEST(Search, OurOwnCapsMakeNoKernelUndefined) {
  for (const char* body : {"a[x] = a[x + 30000000];", "a[x] = a[x + 600000000];",
                           "if (a + x < a + 30000000) a[x + 9000000] = 1;"}) {
    const Plan plan = planOf(kernel("global int* a", body));
    EXPECT_EQ(plan.outlook, Outlook::Skip) << body;
    EXPECT_THAT(plan.reason, HasSubstr("count="));
  }
  EXPECT_EQ(planOf("// clverdict: launch global=4\n// clverdict: arg a count=4500004\n" +
                   kernel("global int* a", "a[x] = a[x + 4500000] / 2;"))
                .outlook,
            Outlook::Pass);
  EXPECT_EQ(planOf(kernel("global int* a", "a[0] = a[-1];")).outlook, Outlook::Undefined);
}

TEST(Search, WhatOnlyOurWiderSetsMakeUndefinedIsUndetermined) {
  const std::string index = "int y = (int)(f * 3 / 3) - 1; ";
  for (const char* read : {"a[x] = b[select(y, 0, y < 0)];", "if (all((int2)(y, 0) >= 0)) a[x] = b[y];"}) {
    const std::string source =
        "// clverdict: arg f values=1\n" + kernel("global int* a, global int* b, float f", index + read);
    EXPECT_EQ(planOf(source).outlook, Outlook::Undetermined) << read;
  }
  EXPECT_EQ(planOf(kernel("global char* a", "a[x + 3000000000UL] = 1;")).outlook, Outlook::Skip);
}

TEST(Search, ShortensALoopUntilItsDoublesArePinned) {
  const Plan plan = planOf(kernel("global double* a, global const double* b, int n", R"(
    double u = b[x] + 5.1, v = 0.3;
    for (int j = 0; j < 12 * n; ++j) { double t = u * 0.8 - v * 0.6; v = u * 0.6 + v * 0.8; u = t; }
    a[x] = u;)"));
  EXPECT_EQ(plan.outlook, Outlook::Pass);
  EXPECT_GT(plan.checked, 0.9);
}

TEST(Search, ADivisionByZeroIsNeitherLaunchedNorUndefined) {
  for (const char* body : {"a[x] = x / (x - x);", "if (1 / 0) a[x] = 1;", "a[x] = INT_MIN / -1;",
                           "a[x] = (INT_MIN + 0 * x) % -1;"}) {
    const Plan plan = planOf(kernel("global int* a", body));
    EXPECT_EQ(plan.outlook, Outlook::Undetermined) << body;
    EXPECT_TRUE(plan.trials.empty()) << body;
  }
}

TEST(Search, SkipsWhatIsBeyondTheDevicesLimits) {
  const auto reasonWith = [](const std::string& type, int count) {
    std::string parameters = "global int* a";
    for (int i = 0; i < count; ++i) parameters += ", " + type + " p" + std::to_string(i);
    return planOf(kernel(parameters, "a[x] = 1;")).reason;
  };
  EXPECT_EQ(reasonWith("write_only image2d_t", 64), "");
  EXPECT_EQ(reasonWith("write_only image2d_t", 65), "needs 65 images to write");
  EXPECT_EQ(reasonWith("sampler_t", 17), "needs 17 samplers");
  const std::string image = kernel("global int* a, image2d_t im", "a[x] = get_image_width(im);");
  EXPECT_EQ(planOf("// clverdict: arg im size=16384,1\n" + image).outlook, Outlook::Pass);
  EXPECT_EQ(planOf("// clverdict: arg im size=16385,1\n" + image).outlook, Outlook::Skip);
  EXPECT_EQ(planOf("global uchar heap[65537];" + kernel("global uchar* a", "a[x] = heap[x] + 1;")).outlook,
            Outlook::Skip);
}

TEST(Search, ARequiredSubGroupSizeOutranksWhatTheDriverSays) {
  Profile profile = everyFeatureProfile();
  profile.features.insert("cl_intel_required_subgroup_size");
  profile.requirableSubGroupSizes = {4, 8};
  const auto compiled = [&](const std::string& size) {
    return frontend::compile({"test.cl",
                              "__attribute__((intel_reqd_sub_group_size(" + size + ")))" +
                                  kernel("global uchar* a", "a[x] = get_max_sub_group_size();"),
                              {},
                              profile});
  };
  const ir::Program program = compiled("4").program;
  const Plan plan = findPlan({program, program.kernels.at(0), profile, {.subGroupSizes = {{32, 32}}}});
  EXPECT_EQ(plan.trials.at(0).allowed.at(0).exact.at(0), 4);
  EXPECT_EQ(compiled("16").facts.status, frontend::SourceFacts::Status::NeedsFeature);
}

TEST(Search, FindsWideLaunchesThatCheckEverything) {
  const std::vector<std::string> sources{
      kernel("global float* a, int n", "if (x >= n) return; a[x] += 1;"),
      kernel("global int* a, int pitch", "a[get_global_id(1) * pitch + x] = x;"),
      kernel("global uchar* a, int step, int start",
             "*(global int4*)(a + get_global_id(1) * step + x * 16 + start) = x;"),
      kernel("global float* a, global float* b", "a[x] = b[x - 2] + b[x + 2];"),
      kernel("global int* a, global int* to", "a[to[x]] = x;"),
      kernel("global int* a, global int* rows", "for (int i = rows[x]; i < rows[x + 1]; ++i) a[i] = x;"),
      kernel("global float* a", "a[x] = log(a[x]) + acos(a[x]);"),
      kernel("global int* a, int mode",
             "if (mode == 7341) a[x] = 1; else if (mode < -90) a[x] = 2; else a[x] = 3;"),
      kernel("global int* a",
             "local int t[128]; int l = get_local_id(0); t[l] = x; barrier(CLK_LOCAL_MEM_FENCE); a[x] = "
             "t[127 - l];"),
      kernel("global int* a, local int* t",
             "t[get_local_id(0)] = x; barrier(CLK_LOCAL_MEM_FENCE); a[x] = t[0];"),
      "typedef struct { int n; float by; int pitch; } P;" +
          kernel("global float* a, constant P* p",
                 "if (x < p->n) a[get_global_id(1) * p->pitch + x] *= p->by;"),
      kernel("read_only image2d_t from, write_only image2d_t to, sampler_t s",
             "int2 at = (int2)(x, get_global_id(1)); write_imageui(to, at * 2, read_imageui(from, s, at));"),
  };
  for (const std::string& source : sources) {
    const Plan plan = planOf(source);
    EXPECT_EQ(plan.outlook, Outlook::Pass) << source << plan.diagnostic;
    EXPECT_GE(plan.workItems, 64U) << source;
    EXPECT_EQ(plan.coverage, 1) << source;
    EXPECT_GT(plan.checked, 0.9) << source;
  }
}

TEST(Search, FallsBackOnOneWorkItem) {
  const Plan plan = planOf(kernel("global int* a, global int* b", "a[0] += b[x];"));
  EXPECT_EQ(plan.outlook, Outlook::Pass);
  EXPECT_EQ(plan.workItems, 1U);
}

TEST(Search, DoesNotPassWhenNothingIsChecked) {
  for (const char* body :
       {"", "a[x] = a[x];", "a[x] = native_sin(1e30f + a[x]);", "float u; a[x] = u;", "for (;;) a[x] = 1;"})
    EXPECT_EQ(planOf(kernel("global float* a", body)).outlook, Outlook::Undetermined) << body;
}

TEST(Search, StillRunsALaunchWithNothingPinned) {
  const Plan plan = planOf(kernel("global float* a", "a[x] = native_sin(1e30f + a[x]);"));
  EXPECT_FALSE(plan.trials.empty());
  EXPECT_THAT(plan.reason, HasSubstr("line 2"));
}

TEST(Search, ExplainsUndefinedBehaviourLikeACompiler) {
  const Plan plan = planOf(kernel("global int* a", "a[-1] = x;"));
  EXPECT_EQ(plan.outlook, Outlook::Undefined);
  EXPECT_TRUE(plan.trials.empty());
  EXPECT_EQ(plan.reason, "out of bounds at line 2: write of 4 bytes at offset -4 of `a`");
  EXPECT_THAT(plan.diagnostic, HasSubstr("test.cl:2:7: error: out of bounds"));
  EXPECT_THAT(plan.diagnostic, HasSubstr("\na[-1] = x;\n      ^\n"));
}

TEST(Search, KeepsWithinTheKernelsLimits) {
  const std::string source = kernel("global int* a", "a[x] = get_local_id(0);");
  for (const PlannedTrial& planned : planOf(source, 0, {.maxGroupSize = 8}).trials)
    EXPECT_LE(planned.trial.launches.front().range.groupSize(), 8U);
  EXPECT_EQ(
      planOf("__attribute__((reqd_work_group_size(16, 1, 1))) " + source, 0, {.maxGroupSize = 8}).outlook,
      Outlook::Skip);
}

TEST(Search, DependsOnTheSeedAlone) {
  const std::string source = kernel("global float* a", "a[x] *= 3;");
  const auto inputs = [&](uint64_t seed) {
    return planOf(source, seed).trials.front().trial.memory.front().contents;
  };
  EXPECT_EQ(inputs(1), inputs(1));
  EXPECT_NE(inputs(1), inputs(2));
}

TEST(Search, EachDescriptionGivesTheSameTrialAgain) {
  const std::string source =
      kernel("global float* a, int n, float2 by", "if (x < n) a[x - 1] *= by.x + by.y;");
  const Plan found = planOf(source);
  ASSERT_GT(found.trials.size(), 1U);
  for (const PlannedTrial& planned : found.trials) {
    const Plan again = planOf(formatSpec(planned.spec) + source);
    ASSERT_EQ(again.trials.size(), 1U);
    EXPECT_EQ(again.trials.front().spec, planned.spec);
    EXPECT_EQ(again.trials.front().trial.memory.front().contents, planned.trial.memory.front().contents);
    EXPECT_EQ(again.trials.front().allowed.front().exact, planned.allowed.front().exact);
  }
}

TEST(Search, RefusesASpecThatDoesNotFit) {
  const std::string source = kernel("global int* a, int n", "a[x] = n;");
  for (const char* spec :
       {"arg b range=0,1", "arg n count=4", "launch global=10 local=4", "arg n values=1.5"})
    EXPECT_THROW(planOf("// clverdict: " + std::string(spec) + "\n" + source), std::invalid_argument) << spec;
}

TEST(Search, CountsEachStoredValueOnce) {
  const std::string specs = "// clverdict: launch global=4 local=4\n";
  EXPECT_EQ(
      planOf(specs + kernel("global float4* a, global int* b", "a[x].x = native_sin(1e30f + x); b[x] = x;"))
          .checked,
      0.5);
  EXPECT_EQ(
      planOf(specs + kernel("global float* a, global uchar* b", "a[x] = native_sin(1e30f + x); b[x] = x;"))
          .checked,
      0.5);
}

TEST(Search, JudgesWhatIsStoredInPaddingThroughAnotherType) {
  const Plan plan = planOf("kernel void k(global float3* a) { ((global float*)a)[3] = 1; }");
  EXPECT_EQ(plan.outlook, Outlook::Pass);
  EXPECT_TRUE(plan.trials.front().allowed.front().loose.empty());
}

TEST(Search, AsksNoMoreOfADeviceThanItMustGive) {
  const std::string bigGroup = "__attribute__((reqd_work_group_size(64, 1, 1))) " +
                               kernel("global int* a", "int t[30000]; t[x] = x; a[x] = t[x];");
  EXPECT_EQ(planOf(bigGroup).outlook, Outlook::Skip);
  EXPECT_EQ(planOf("kernel void k() { for (int i = 0; i < 4000; ++i) printf(\"%500d\", i); }").outlook,
            Outlook::Skip);
}

TEST(Search, ReadsATexelBackOnlyAfterAFence) {
  const auto readBack = [](const std::string& fence) {
    return planOf(kernel("read_write image1d_t m, global int4* a",
                         "write_imagei(m, x, x);" + fence + "a[x] = read_imagei(m, x);"))
        .outlook;
  };
  EXPECT_EQ(readBack(""), Outlook::Undefined);
  EXPECT_EQ(
      readBack("atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);"),
      Outlook::Pass);
}

TEST(Search, LetsAChoiceBetweenFloatsFoldOnlyAsTheOptionsAllow) {
  const auto looseValues = [](const std::string& option, const std::string& input, const std::string& value) {
    const std::string directives =
        "// clverdict: options " + option +
        "\n// clverdict: launch global=1 local=1\n// clverdict: arg in values=" + input + "\n";
    return planOf(directives +
                  kernel("global float* out, global float* in", "float v = *in; *out = " + value + ";"))
        .trials.at(0)
        .allowed.at(0)
        .loose.size();
  };
  EXPECT_EQ(looseValues("-cl-denorms-are-zero", "1e-40", "v < 1 ? v : 1"), 1U);
  EXPECT_EQ(looseValues("-cl-denorms-are-zero", "1e-40", "v"), 0U);
  EXPECT_EQ(looseValues("-cl-denorms-are-zero", "1e-30", "v < 1 ? v : 1"), 0U);
  EXPECT_EQ(looseValues("", "1e-40", "v < 1 ? v : 1"), 0U);
  EXPECT_EQ(looseValues("-cl-no-signed-zeros", "#ffc00000", "v < 0 ? -v : v"), 1U);
  EXPECT_EQ(looseValues("", "#ffc00000", "v < 0 ? -v : v"), 0U);
}

TEST(Search, LeavesPaddingFreeAndGuardsTheEnd) {
  const Plan plan = planOf("typedef struct { char c; int i; } S; kernel void k(global S* s) { s[1].c = 1; }");
  const AllowedMemory& allowed = plan.trials.front().allowed.front();
  ASSERT_EQ(allowed.written.size(), 1U);
  EXPECT_EQ(allowed.written.front().begin, 8U);
  EXPECT_EQ(allowed.written.front().end, 12U);
  EXPECT_EQ(allowed.loose.size(), 3U);
  EXPECT_GT(allowed.exact.size(), 16U);
  EXPECT_EQ(plan.checked, 1);
}

}  // namespace
}  // namespace clv::search
