// Launches for benchmarks: staged without the machine, or grown under its eye.
#include "reference/search/timed_plans.h"

#include <gmock/gmock.h>

#include <cstring>

#include "reference/frontend/compile.h"
#include "reference/plan/directives.h"

namespace clv::search {
namespace {

using testing::HasSubstr;

constexpr uint64_t kFewSteps = 600'000;

// The directives are separated by semicolons, and `x` is the work-item.
struct Subject {
  Subject(const std::string& parameters, const std::string& body, const std::string& directives = "")
      : source("kernel void k(" + parameters + ") { int x = get_global_id(0);\n" + body + "\n}\n"),
        compilation(frontend::compile({"test.cl", source, {}, profile})) {
    std::string text = directives.empty() ? "" : "// clverdict: ";
    for (const char c : directives) text += c == ';' ? std::string("\n// clverdict:") : std::string(1, c);
    specs = parseDirectives(text, "test.cl").specsFor("k");
  }

  SearchRequest request() const {
    return {compilation.program, compilation.program.kernels.at(0), profile, {}, 0, specs, "test.cl", source};
  }
  Plan found() const { return findPlan(request()); }
  Plan staged() const { return stagePlan(request()); }
  Plan grown() const { return growPlan(request(), {kFewSteps}); }

  Profile profile = everyFeatureProfile();
  std::string source;
  frontend::Compilation compilation;
  std::vector<LaunchSpec> specs;
};

const Launch& launchIn(const Plan& plan) { return plan.trials.at(0).trial.launches.at(0); }
uint64_t itemsIn(const Plan& plan) { return launchIn(plan).range.workItems(); }

int intArgument(const Plan& plan, size_t position) {
  int value = 0;
  std::memcpy(&value, launchIn(plan).arguments.at(position).value.data(), sizeof value);
  return value;
}

const std::string kScaleParameters = "global int* out, global const int* in, local int* t, int by";
const std::string kScale = "t[get_local_id(0)] = in[x]; out[x] = t[get_local_id(0)] * by;";

TEST(Stage, GivesTheTrialThatTheSearchWould) {
  for (const char* directives :
       {"launch global=64 local=8; arg out count=64; arg in count=64 range=0,99; arg t count=8; arg 3 "
        "range=1,9",
        "sequence k; buffer out count=64; buffer in count=64 range=0,99; arg t count=8; repeat i=2,4;"
        "step k global=64 local=8; arg by values=@i; end"}) {
    const Subject subject(kScaleParameters, kScale, directives);
    const Plan staged = subject.staged(), found = subject.found();
    ASSERT_EQ(staged.outlook, Plan::Outlook::Pass);
    const PlannedTrial &ours = staged.trials.at(0), &theirs = found.trials.at(0);
    EXPECT_TRUE(ours.allowed.empty());
    EXPECT_EQ(ours.spec, theirs.spec);
    ASSERT_EQ(ours.trial.launches.size(), theirs.trial.launches.size());
    for (size_t i = 0; i < 2; ++i)
      EXPECT_EQ(ours.trial.memory.at(i).contents, theirs.trial.memory.at(i).contents);
    for (size_t i = 0; i < 4; ++i) {
      const Argument& argument = ours.trial.launches.back().arguments.at(i);
      EXPECT_EQ(argument.value, theirs.trial.launches.back().arguments.at(i).value);
      EXPECT_EQ(argument.number, theirs.trial.launches.back().arguments.at(i).number);
      EXPECT_EQ(argument.view, theirs.trial.launches.back().arguments.at(i).view);
    }
  }
}

TEST(Stage, DoesNotRunTheKernel) {
  const Subject endless("global int* a", "for (;;) a[0] = x;",
                        "launch global=1048576 local=8; arg a count=1");
  EXPECT_EQ(itemsIn(endless.staged()), 1U << 20);
}

TEST(Stage, SkipsWhatTheDeviceLacks) {
  for (const char* directives :
       {"launch global=512 local=512; arg a count=512", "launch global=8 local=8; arg a count=4000000000",
        "sequence k; buffer a count=512; step k global=512 local=512",
        "sequence k; buffer a count=4000000000; step k global=8 local=8"}) {
    const Plan plan = Subject("global int* a", "a[x] = x;", directives).staged();
    EXPECT_EQ(plan.outlook, Plan::Outlook::Skip) << directives;
    EXPECT_TRUE(plan.trials.empty() && !plan.reason.empty()) << directives;
  }
}

TEST(Stage, SaysWhatIsLeftOpen) {
  const auto expectNeed = [](const std::string& directives, const std::string& need) {
    const Subject subject(kScaleParameters, kScale, directives);
    EXPECT_THAT([&] { subject.staged(); }, testing::ThrowsMessage<std::invalid_argument>(HasSubstr(need)));
  };
  const std::string start = "launch global=8 local=8; arg out count=8; arg in count=8";
  expectNeed("", "global= and local=");
  expectNeed(start, "values for argument `in`");
  expectNeed(start + " values=1", "count= for argument `t`");
  expectNeed(start + " values=1; arg t count=8", "values for argument `by`");
}

TEST(Grow, AddsBusyWorkItemsInGroupsOfTheSameSize) {
  for (const auto& [parameters, body] : {std::pair{"global float* a, int n", "if (x < n) a[x] += 1;"},
                                         {"global int* a, int pitch", "a[get_global_id(1) * pitch + x] = x;"},
                                         {"global int* a", "a[get_global_id(1) * 16 + x] = x;"},
                                         {"global int* sum, global int* a", "atomic_add(sum, a[x]);"},
                                         {"global float* a", "a[x] = native_sin(a[x]);"}}) {
    const Subject subject(parameters, body);
    const Plan found = subject.found(), grown = subject.grown();
    ASSERT_EQ(grown.trials.size(), 1U) << body;
    EXPECT_EQ(grown.outlook, found.outlook) << body;
    EXPECT_GE(grown.workItems, 8 * itemsIn(found)) << body;
    EXPECT_GE(grown.workItems, itemsIn(grown) - 8) << body;
    EXPECT_EQ(launchIn(grown).range.local, launchIn(found).range.local) << body;
    EXPECT_LE(grown.trials[0].steps, kFewSteps) << body;
    EXPECT_FALSE(grown.trials[0].allowed.at(0).written.empty()) << body;
  }
}

TEST(Grow, StopsShortOfWhatIsUndefinedOrIdle) {
  for (const char* body : {"a[x % 1024] = x;", "a[x] = x * 2000000;", "int t[1024]; t[x] = 1; a[x] = t[x];",
                           "if (x < 1024) a[x] = x;"})
    EXPECT_EQ(itemsIn(Subject("global int* a", body).grown()), 1024U) << body;
  const Subject boundInMemory("global int* a, global int* n", "if (x < *n) a[x] = x;", "arg n values=1024");
  EXPECT_EQ(itemsIn(boundInMemory.grown()), 1024U);
}

TEST(Grow, LengthensTheLoopOfALoneWorkItem) {
  const auto loopWith = [](const std::string& statement) {
    return Subject("global int* a, int n",
                   "int s = 1; for (int i = 0; i < n; ++i) " + statement + "; *a = s;")
        .grown();
  };
  const Plan unbounded = loopWith("s ^= i + 1"), overflowing = loopWith("s += 4000000");
  EXPECT_EQ(itemsIn(unbounded), 1U);
  EXPECT_GT(unbounded.trials.at(0).steps, kFewSteps / 4);
  EXPECT_THAT(intArgument(overflowing, 1), testing::AllOf(testing::Gt(536 / 2), testing::Le(536)));
}

TEST(Grow, KeepsWhatIsFixed) {
  const std::string parameters = "global uint* a, int n", body = "for (int i = 0; i < n; ++i) a[x] += i;";
  const Plan fixedRange = Subject(parameters, body, "launch global=16 local=4").grown();
  EXPECT_EQ(itemsIn(fixedRange), 16U);
  EXPECT_GT(intArgument(fixedRange, 1), 500);
  const Plan fixedArguments = Subject(parameters, body, "arg n values=3; arg a count=512").grown();
  EXPECT_EQ(itemsIn(fixedArguments), 512U);
  EXPECT_EQ(intArgument(fixedArguments, 1), 3);
  const Subject sequence(parameters, body,
                         "sequence k; buffer a count=99; arg n values=3; step k global=8 local=4");
  EXPECT_EQ(sequence.grown().trials.at(0).spec, sequence.found().trials.at(0).spec);
}

TEST(Grow, HasNoTrialWithoutADefinedLaunch) {
  const Plan plan = Subject("global int* a", "a[-1] = x;").grown();
  EXPECT_EQ(plan.outlook, Plan::Outlook::Undefined);
  EXPECT_TRUE(plan.trials.empty());
}

}  // namespace
}  // namespace clv::search
