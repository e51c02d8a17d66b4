// What one step of a sequence leaves for the next.
#include <gmock/gmock.h>

#include <cstring>

#include "reference/frontend/compile.h"
#include "reference/plan/directives.h"
#include "reference/search/search.h"

namespace clv::search {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The directives are separated by semicolons.
std::string sequenceOf(const std::string& directives) {
  std::string text = "// clverdict: sequence s\n// clverdict: ";
  for (const char c : directives) text += c == ';' ? std::string("\n// clverdict:") : std::string(1, c);
  return text + "\n";
}

Plan planSequence(const std::string& directives, const std::string& kernels,
                  const KernelLimits& limits = {}) {
  const Profile profile = everyFeatureProfile();
  const std::string source = "#define X get_global_id(0)\n" + kernels;
  const frontend::Compilation compilation = frontend::compile({"test.cl", source, {}, profile});
  if (compilation.program.kernels.empty()) throw std::runtime_error(compilation.facts.diagnostics);
  return findPlan({compilation.program, compilation.program.kernels.front(), profile, limits, 0,
                   parseDirectives(sequenceOf(directives), "test.cl").specsFor("s"), "test.cl", source});
}

template <class T>
std::vector<T> exactValues(const Plan& plan, size_t buffer, size_t count) {
  const AllowedMemory& allowed = plan.trials.at(0).allowed.at(buffer);
  EXPECT_TRUE(allowed.loose.empty());
  std::vector<T> values(count);
  std::memcpy(values.data(), &allowed.exact.at(0), count * sizeof(T));
  return values;
}

const std::string kAppend = "kernel void append(global int* a, int digit) { a[X] = a[X] * 10 + digit; }";

TEST(Sequence, RunsNestedRepeatsInOrder) {
  const Plan plan = planSequence(
      "buffer a count=2 values=0,7; repeat i=0,3; repeat j=@i,1,-1; step append global=2 local=1;"
      "arg digit values=@j; end; end",
      kAppend);
  EXPECT_THAT(exactValues<int>(plan, 0, 2), ElementsAre(121321, 7121321));
}

TEST(Sequence, NamesTheStepThatIsUndefined) {
  const Plan plan = planSequence(
      "buffer a count=2 values=1; arg digit values=1; step append global=2 local=1; step append global=3 "
      "local=1",
      kAppend);
  EXPECT_EQ(plan.outlook, Plan::Outlook::Undefined);
  EXPECT_THAT(plan.reason, HasSubstr("in step 2, `append`"));
  EXPECT_TRUE(plan.trials.empty());
}

TEST(Sequence, KeepsSetsButFusesNothingAcrossLaunches) {
  const std::string steps =
      "buffer a count=1 values=0.1; step first global=1 local=1; step second global=1 local=1";
  const auto planWith = [&](const std::string& first) {
    return planSequence(steps, "kernel void first(global float* a) { *a = " + first +
                                   "; } kernel void second(global float* a) { *a -= 0.01f; }");
  };
  EXPECT_THAT(exactValues<float>(planWith("*a * *a"), 0, 1), ElementsAre(0.1F * 0.1F - 0.01F));
  EXPECT_EQ(planWith("sin(*a)").trials.at(0).allowed.at(0).loose.size(), 1);
  EXPECT_EQ(planWith("native_sin(*a)").outlook, Plan::Outlook::Undetermined);
}

TEST(Sequence, KeepsProgramVariablesButNotLocalMemory) {
  const std::string steps = "buffer a count=1; step k global=1 local=1; step k global=1 local=1";
  const Plan plan =
      planSequence(steps, "global int calls = 5; kernel void k(global int* a) { *a = ++calls; }");
  EXPECT_THAT(exactValues<int>(plan, 0, 1), ElementsAre(7));
  EXPECT_TRUE(plan.trials.at(0).trial.needsFreshProgram);
  EXPECT_EQ(
      planSequence(steps, "kernel void k(global int* a) { local int kept; *a = kept; kept = 1; }").outlook,
      Plan::Outlook::Undetermined);
}

TEST(Sequence, LetsArgumentsShareABuffer) {
  const auto inPlace = [](const std::string& qualifier, const std::string& index) {
    return planSequence("buffer in count=2 values=3,4; step k global=2 local=1; arg out buffer=in",
                        "kernel void k(global int* " + qualifier +
                            " in, global int* out) { out[X] = 2 * in[" + index + "]; }");
  };
  EXPECT_THAT(exactValues<int>(inPlace("", "X"), 0, 2), ElementsAre(6, 8));
  EXPECT_THAT(inPlace("", "1 - X").reason, HasSubstr("race"));
  EXPECT_THAT(inPlace("restrict", "X").reason, HasSubstr("broken restrict"));
}

TEST(Sequence, LetsARestrictArgumentShareABufferButNoBytes) {
  const Plan plan =
      planSequence("buffer x count=4 values=3,4,0,0; step k global=2 local=2; arg y buffer=x",
                   "kernel void k(global const int* restrict x, global int* y) { y[2 + X] = x[X]; }");
  EXPECT_EQ(plan.outlook, Plan::Outlook::Pass);
  EXPECT_THAT(exactValues<int>(plan, 0, 4), ElementsAre(3, 4, 3, 4));
}

TEST(Sequence, SizesABufferByItsFirstParameter) {
  const auto readAs = [](const std::string& items) {
    return planSequence(
        "buffer a count=2; step wide global=2 local=1; step narrow local=1 global=" + items,
        "kernel void wide(global int4* a) { a[X] = 1; } kernel void narrow(global int* a) { a[X] += 1; }");
  };
  EXPECT_THAT(exactValues<int>(readAs("8"), 0, 8), testing::Each(2));
  EXPECT_EQ(readAs("9").outlook, Plan::Outlook::Undefined);
}

TEST(Sequence, HeedsTheLimitsOfEachKernel) {
  const std::string steps = "buffer a count=8 values=1; arg digit values=1; step append global=8 local=8";
  EXPECT_EQ(planSequence(steps, kAppend, {.ofSteps = {{"append", {.maxGroupSize = 4}}}}).outlook,
            Plan::Outlook::Skip);
  EXPECT_EQ(planSequence(steps, kAppend, {.ofSteps = {{"append", {.maxGroupSize = 8}}}}).outlook,
            Plan::Outlook::Pass);
}

TEST(Sequence, GivesTimeToCompileForEachShapeOfGroup) {
  const auto stepsWith = [](const std::string& local) {
    return planSequence(
               "buffer a count=2 values=1; arg digit values=1; step append global=2 local=1; step append "
               "global=2 local=" +
                   local,
               kAppend)
        .trials.at(0)
        .steps;
  };
  EXPECT_GT(stepsWith("2"), stepsWith("1") + 400'000);
}

TEST(Sequence, HidesNoOtherKernel) {
  EXPECT_THROW(planSequence("buffer a count=1; arg digit values=1; step append global=1 local=1",
                            kAppend + "kernel void s() {}"),
               std::invalid_argument);
}

TEST(Sequence, SaysWhatIsMistaken) {
  const std::string step = "step append global=1 local=1",
                    whole = "buffer a count=1 values=1; arg digit values=1;" + step;
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"buffer a count=1", "test.cl:2: the sequence s has no step"},
      {"buffer a", "a buffer takes a count"},
      {"buffer a count=1; buffer a count=2", "already is a buffer"},
      {"step append global=1", "needs both global and local"},
      {"launch global=1", "a sequence has steps"},
      {"repeat i=1,2;" + step, "test.cl:2: the repeat has no end"},
      {"repeat i=1,2,0; end", "a step other than 0"},
      {"repeat i=1,2;" + step + "; arg digit values=@j; end",
       "test.cl:4: no repeat around this line counts @j"},
      {"repeat i=0,2000000000; end", "more than 4 MiB"},
      {"repeat i=0,5000;" + step + "; end", "may have 4096 steps"},
      {"end", "closes a repeat"},
      {"arg digit values=1;" + step, "needs a buffer `a`"},
      {"buffer a count=1;" + step, "`digit` of step `append` needs a value"},
      {whole + "; arg digits values=2", "has no argument `digits`"},
      {"arg digits values=2;" + whole, "no kernel has an argument `digits`"},
      {whole + "; step append global=3 local=2", "the global size in step 2, `append`"},
      {whole + "; arg a count=2", "takes only buffer="},
      {whole + "; kernel s; launch global=1", "already names a sequence"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { planSequence(mistake.first, kAppend); },
                testing::ThrowsMessage<std::invalid_argument>(HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace clv::search
