// The grammar against the reference, the variations, and how faults are grouped.
#include <gmock/gmock.h>

#include "reference/frontend/compile.h"
#include "reference/frontend/survey.h"
#include "reference/plan/directives.h"
#include "runner/source/random/grammar.h"
#include "runner/tools/hunt/candidates.h"
#include "runner/tools/hunt/faults.h"
#include "runner/tools/hunt/waits.h"

namespace clv::hunt {
namespace {

using testing::ElementsAre;
using Outlook = Plan::Outlook;

TEST(Grammar, WritesKernelsThatAreDefinedInEveryLaunch) {
  constexpr uint64_t kKernels = 100;
  const Profile profile = everyFeatureProfile();
  uint64_t passes = 0;
  for (uint64_t seed = 0; seed < kKernels; ++seed) {
    const std::string source = random::writeKernel(seed);
    const Directives directives = parseDirectives(source, "k.cl");
    const frontend::Compilation built = frontend::compile({"k.cl", source, directives.options, profile});
    ASSERT_EQ(built.facts.status, frontend::SourceFacts::Status::Valid) << built.facts.diagnostics << source;
    EXPECT_THAT(built.facts.notPortable, testing::AnyOf("", testing::HasSubstr("noinline"))) << source;
    const std::vector<LaunchSpec> specs = directives.specsFor("k");
    const KernelLimits limits{.subGroupSizes = {{specs.front().local.front(), 8}}};
    const Plan plan = search::findPlan(
        {built.program, built.program.kernels.front(), profile, limits, seed, specs, "k.cl", source});
    EXPECT_EQ(plan.trials.size(), specs.size()) << plan.diagnostic << source;
    passes += plan.outlook == Outlook::Pass ? 1 : 0;
  }
  EXPECT_GE(passes, kKernels * 9 / 10);
}

TEST(Grammar, DependsOnTheSeedAlone) {
  EXPECT_EQ(random::writeKernel(5), random::writeKernel(5));
  EXPECT_NE(random::writeKernel(5), random::writeKernel(6));
}

frontend::TraitsByKernel traitsIn(const std::string& source) {
  return frontend::survey({{"k.cl", source, parseDirectives(source, "k.cl").options, everyFeatureProfile()}});
}

TEST(Grammar, GivesEachConstructToSomeKernelsButNotToAll) {
  using enum frontend::Construct;
  constexpr unsigned kKernels = 200;
  std::map<frontend::Construct, unsigned> counts;
  unsigned withLocalMemory = 0;
  for (uint64_t seed = 0; seed < kKernels; ++seed) {
    const std::string source = random::writeKernel(seed);
    const frontend::Traits traits = traitsIn(source).at("k");
    for (const frontend::Construct construct : traits.constructs) ++counts[construct];
    withLocalMemory += source.find("  local ") != std::string::npos ? 1 : 0;
  }
  const auto isSome = testing::AllOf(testing::Gt(2U), testing::Lt(kKernels * 3 / 4));
  EXPECT_THAT(withLocalMemory, isSome);
  for (const frontend::Construct construct :
       {BarrierInLoop, BarrierInBranch, EarlyReturn, Switch, Goto, Struct, Union, Vectors, Floats, Atomic})
    EXPECT_THAT(counts[construct], isSome) << frontend::kConstructNames[static_cast<size_t>(construct)];
}

TEST(Grammar, GivesTheRarerFormsToAFewKernels) {
  constexpr unsigned kKernels = 1000;
  std::vector<std::string> sources(kKernels);
  for (uint64_t seed = 0; seed < kKernels; ++seed) sources[seed] = random::writeKernel(seed);
  for (const char* form : {"atomic_cmpxchg(", "read_imageui(image", "default: t", "write_imageui(", "printf(",
                           "for (;;) {}", "(half)", "-cl-fast-relaxed-math"}) {
    const auto hasForm = [&](const std::string& source) { return source.find(form) != std::string::npos; };
    EXPECT_THAT(std::ranges::count_if(sources, hasForm), testing::AllOf(testing::Gt(4), testing::Lt(200)))
        << form;
  }
}

TEST(Variations, FillInOnlyWhatTheDirectivesLeaveOpen) {
  const std::vector<LaunchSpec> own =
      parseDirectives("// clverdict: launch local=5,2\n// clverdict: arg 0 values=7\n", "").specsFor("");
  const auto buffer = [](const char* name) {
    return ir::Parameter{.name = name, .kind = ir::ParameterKind::Buffer, .space = ir::Space::Global};
  };
  std::set<std::vector<uint64_t>> ranges;
  std::set<Content> contents;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<LaunchSpec> launches = variedLaunches(own, {{buffer("a"), buffer("b")}}, seed);
    ASSERT_EQ(launches.size(), 2U);
    EXPECT_TRUE(launches.back() == own.front());
    const LaunchSpec& varied = launches.front();
    EXPECT_THAT(varied.local, ElementsAre(5, 2));
    EXPECT_FALSE(varied.arguments.contains("a"));
    EXPECT_TRUE(varied.arguments.at("0") == own.front().arguments.at("0"));
    ranges.insert(varied.global);
    if (varied.arguments.contains("b")) contents.insert(*varied.arguments.at("b").content);
  }
  EXPECT_GT(ranges.size(), 3U);
  EXPECT_GT(contents.size(), 2U);
}

std::string kernelWith(const std::string& body) { return "kernel void k(int x) {\n" + body + "}\n"; }

Record wrongValuesIn(const std::string& body) {
  Outcome outcome{Verdict::Fail, WrongValues{.first = {{Symptom::OtherValue}}}};
  outcome.details.traits = traitsIn(kernelWith(body)).at("k");
  return {.result = {.kernel = "k", .outcome = outcome},
          .program = std::make_shared<Program>(Program{.source = kernelWith(body)})};
}

repro::Reproducer shrunkTo(const std::string& body) {
  repro::Reproducer reproducer{
      .evidence = {.tested = {.program = wrongValuesIn(body).program, .kernel = "k"}}};
  reproducer.evidence.prepared.reading.facts.traits = traitsIn(kernelWith(body));
  return reproducer;
}

TEST(Faults, AreGroupedByWhatIsLeftAndTheUnexplainedAreShrunkFirst) {
  Faults faults;
  Fault& first = faults.add(wrongValuesIn("x = clz(x);\nx = hadd(x, x);\n"), "1");
  Fault& alike = faults.add(wrongValuesIn("x = clz(x);\n"), "2");
  Fault& other = faults.add(wrongValuesIn("x = hadd(x, x);\nwhile (x) barrier(1);\nx++;\n"), "3");
  faults.addShrunk(first, shrunkTo("x = clz(x);\n"));
  EXPECT_EQ(faults.nextToShrink(false), &other);
  faults.addShrunk(other, shrunkTo("while (x) barrier(1);\n"));
  EXPECT_EQ(faults.nextToShrink(true), nullptr);
  EXPECT_EQ(faults.nextToShrink(false), &alike);

  const std::vector<Cause> causes = faults.causes();
  ASSERT_EQ(causes.size(), 2U);
  EXPECT_EQ(causes[0].description, "Wrong values, with clz");
  EXPECT_THAT(causes[0].faults, ElementsAre(&first, &alike));
  EXPECT_EQ(causes[1].description, "Wrong values, with a barrier in a loop");
}

TEST(Faults, OfPlainArithmeticExplainNoRicherKernel) {
  Faults faults;
  faults.addShrunk(faults.add(wrongValuesIn("x = clz(x) + 1;\n"), "1"), shrunkTo("x = x + 1;\n"));
  faults.add(wrongValuesIn("x = x * 3;\n"), "2");
  Fault& richer = faults.add(wrongValuesIn("while (x) x--;\n"), "3");
  EXPECT_EQ(faults.nextToShrink(true), &richer);
  const std::vector<Cause> causes = faults.causes();
  ASSERT_EQ(causes.size(), 2U);
  EXPECT_EQ(causes[0].description, "Wrong values, with plain arithmetic");
  EXPECT_EQ(causes[1].description, "Wrong values in a kernel with loops");
}

TEST(Faults, ThatADriverExplainsAreShrunkOnceWhateverTheirTypes) {
  Faults faults;
  for (const std::string type : {"i32", "v4i16"}) {
    Record record = wrongValuesIn("x--;\n");
    record.result.outcome = {
        .verdict = Verdict::Fail,
        .why = Refusal{"clCreateKernel", "CL_INVALID_KERNEL_NAME"},
        .details = {.standardError = "Undefined external function: llvm.usub.sat." + type}};
    faults.add(record, type);
  }
  faults.addShrunk(*faults.nextToShrink(true), shrunkTo("x--;\n"));
  EXPECT_EQ(faults.nextToShrink(false), nullptr);
  ASSERT_EQ(faults.causes().size(), 1U);
  EXPECT_THAT(faults.causes()[0].description, testing::EndsWith(": llvm.usub.sat"));
}

TEST(Waits, FollowTheDriverAndSpendTheAllowanceOnlyOnHangs) {
  Waits waits(15, 60, 0.1);
  EXPECT_EQ(waits.brief(), 0.5);
  for (int time = 0; time < 20; ++time) waits.learn(4);
  EXPECT_NEAR(waits.brief(), 12, 0.1);
  for (const double wasted : {0.0, 0.0, 45.0}) {
    EXPECT_EQ(waits.reserve(), 60);
    waits.settle(wasted);
  }
  EXPECT_EQ(waits.reserve(), 15);
  EXPECT_EQ(waits.reserve(), 0);
}

}  // namespace
}  // namespace clv::hunt
