// The classifier of faults. No outcome here has words, so none can be read.
#include "runner/judge/causes.h"

#include <gtest/gtest.h>

#include <csignal>

#include "runner/judge/headings.h"

namespace clv::judge {
namespace {

using frontend::Construct;
using frontend::Traits;

Record faultIn(Outcome outcome, std::optional<Traits> traits, std::string id = "a/k") {
  outcome.details.traits = std::move(traits);
  const bool generated = id != "a/k";
  return {.result = {.id = std::move(id), .outcome = std::move(outcome)},
          .program = std::make_shared<Program>(Program{.generated = generated})};
}

Outcome showing(Symptom symptom) { return {Verdict::Fail, WrongValues{.first = {{symptom}}}}; }

std::string causeOf(const Record& record, const CauseFinder& finder = CauseFinder()) {
  return headingOf(finder.causeOf(record));
}

TEST(Causes, OfWrongValuesComeFromTheSymptomAndTheTraits) {
  using enum Symptom;
  const Traits oneBuiltin{{"get_global_id", "convert_int", "cospi"}, {}, 3},
      sum{{"sqrt"}, {Construct::Loop, Construct::FloatSum}, 3},
      barrier{{"barrier"}, {Construct::BarrierInBranch}, 3};
  EXPECT_EQ(causeOf(faultIn(showing(NearMiss), oneBuiltin)), "Wrong values from sinpi, cospi, tanpi");
  EXPECT_EQ(causeOf(faultIn(showing(NearMiss), sum)),
            "Floats slightly off after a loop, as if a sum was regrouped");
  EXPECT_EQ(causeOf(faultIn(showing(OtherValue), sum)), "Wrong values in a kernel with loops");
  EXPECT_EQ(causeOf(faultIn(showing(Unwritten), sum)), "Values left unwritten");
  EXPECT_EQ(causeOf(faultIn(showing(SignOfZero), barrier)), "A zero of the wrong sign");
  EXPECT_EQ(causeOf(faultIn(showing(StrayWrite), barrier)),
            "A write where the kernel makes none, in a kernel with barriers");
  EXPECT_EQ(causeOf(faultIn(showing(PrintedText), Traits{{}, {Construct::PrintedVector}})),
            "Wrong text from printf of vectors");
  EXPECT_EQ(causeOf(faultIn(showing(OtherValue), std::nullopt)), "Wrong values");
  // What reads the same is the same.
  EXPECT_TRUE(CauseFinder().causeOf(faultIn(showing(Unwritten), barrier)) ==
              CauseFinder().causeOf(faultIn(showing(OtherValue), barrier)));
}

TEST(Causes, OfALargeKernelAreLearnedFromSmallOnes) {
  const Traits large{{"normalize", "sqrt"}, {}, 40};
  CauseFinder finder;
  for (const Symptom symptom : {Symptom::UnexpectedNan, Symptom::OtherValue})
    finder.learn(faultIn(showing(symptom), std::nullopt, "geometric/normalize.float4"));
  Record nan = faultIn(showing(Symptom::UnexpectedNan), large);
  EXPECT_EQ(causeOf(nan, finder), "Wrong values from normalize");
  EXPECT_EQ(causeOf(faultIn(showing(Symptom::OtherValue), large), finder),
            "Wrong values in a kernel without loops");
  nan.result.device = 1;
  EXPECT_EQ(causeOf(nan, finder), "NaN in place of a number");
}

TEST(Causes, OfABreakdownAreTheDriversComplaintOrElseTheKernels) {
  const Traits barrier{{}, {Construct::Barrier}};
  Outcome crash{Verdict::Crash, Death{SIGSEGV}, Phase::Build};
  EXPECT_EQ(causeOf(faultIn(crash, barrier)), "SIGSEGV while building, with barriers");
  EXPECT_EQ(causeOf(faultIn(crash, barrier, "operator/add.int")), "SIGSEGV while building, with an operator");
  crash.details.standardError = "LLVM ERROR: cannot select 0x5581";
  EXPECT_EQ(causeOf(faultIn(crash, barrier)), "SIGSEGV while building: LLVM ERROR: cannot select N");
  EXPECT_EQ(causeOf(faultIn({Verdict::Timeout, Overrun{}, Phase::Launch}, Traits{{"tan"}})),
            "No end while running a launch, with sin, cos, tan, sincos");
  EXPECT_EQ(causeOf(faultIn({Verdict::Fail, Refusal{"clFinish", "CL_INVALID_VALUE"}}, Traits{})),
            "clFinish returned CL_INVALID_VALUE");
}

TEST(Causes, AskForTraitsOnlyWhereTheyAreLackingAndMatter) {
  int asked = 0;
  const CauseFinder finder([&](const Record&) { return ++asked, Traits{{"clz"}}; });
  EXPECT_EQ(causeOf(faultIn(showing(Symptom::OtherValue), Traits{{"ctz"}}), finder), "Wrong values from ctz");
  EXPECT_EQ(causeOf(faultIn(showing(Symptom::OtherValue), std::nullopt, "integer/abs.int"), finder),
            "Wrong values from abs");
  EXPECT_EQ(asked, 0);
  EXPECT_EQ(causeOf(faultIn(showing(Symptom::OtherValue), std::nullopt), finder), "Wrong values from clz");
}

TEST(Suspects, TheChiefOnesAreOfTheMostTellingRank) {
  using enum Construct;
  const auto chief = [](const Traits& traits) { return describe(chiefSuspectsIn(traits)); };
  EXPECT_EQ(chief({{"rotate", "barrier"}, {Barrier}}), "rotate");
  EXPECT_EQ(chief({{}, {Barrier, BarrierInLoop, Loop, ThreeVectors}}), "a barrier in a loop");
  EXPECT_EQ(chief({{}, {Barrier, EarlyReturn, Condition}}), "a barrier + an early return");
  EXPECT_EQ(chief({{}, {ThreeVectors, Vectors, Union}}), "3-vectors");
  EXPECT_EQ(chief({{}, {Union, Loop, Shift}}), "a loop + a union");
  EXPECT_EQ(chief({{"get_global_id"}, {}}), "plain arithmetic");
}

TEST(SameFault, AnotherMessageOrAnotherKindOfValueIsAnotherFault) {
  const auto crash = [](const char* errors, Phase phase = Phase::Build) {
    return Outcome{.verdict = Verdict::Crash,
                   .why = Death{SIGABRT},
                   .phase = phase,
                   .details = {.standardError = errors}};
  };
  const Outcome original = crash("a.cc:12: Assertion `isPhi(v)' failed");
  EXPECT_TRUE(isSameFault(original, crash("noise\na.cc:14: Assertion `isPhi(v)' failed")));
  EXPECT_FALSE(isSameFault(original, crash("a.cc:12: Assertion `isLoad(v)' failed")));
  EXPECT_FALSE(isSameFault(original, crash("")));
  EXPECT_FALSE(isSameFault(crash(""), crash("", Phase::Launch)));
  EXPECT_FALSE(isSameFault(crash(""), {Verdict::Crash, Death{SIGSEGV}, Phase::Build}));

  const auto refusal = [](const char* call, const char* message) {
    return Outcome{Verdict::Fail, Refusal{.call = call, .error = "CL_INVALID_VALUE", .message = message}};
  };
  EXPECT_TRUE(isSameFault(refusal("clFinish", "bad phi at 12"), refusal("clFinish", "bad phi at 3")));
  EXPECT_FALSE(isSameFault(refusal("clFinish", "bad phi"), refusal("clFinish", "bad load")));
  EXPECT_FALSE(isSameFault(refusal("clFinish", ""), refusal("clSetKernelArg", "")));

  using enum Symptom;
  const auto wrong = [](Symptom symptom, const char* name) {
    return Outcome{Verdict::Fail, WrongValues{.first = {{.symptom = symptom, .argument = name}}}};
  };
  EXPECT_TRUE(isSameFault(wrong(OtherValue, "out"), wrong(OtherValue, "out")));
  EXPECT_FALSE(isSameFault(wrong(OtherValue, "out"), wrong(UnexpectedNan, "out")));
  EXPECT_FALSE(isSameFault(wrong(OtherValue, "out"), wrong(OtherValue, "other")));
}

TEST(Unchecked, CasesStandUnderTheirExcuseOrTheirHeading) {
  EXPECT_EQ(whyUnchecked({Verdict::Undefined, Finding{"any words at all", "data race"}}), "data race");
  EXPECT_EQ(whyUnchecked({Verdict::Invalid, Finding{"line 3: unknown type name 'vec'"}}),
            "unknown type name …");
  EXPECT_EQ(whyUnchecked({Verdict::Skip, Lack{"cl_khr_fp16"}}), "the device lacks cl_khr_fp16");
  EXPECT_EQ(whyUnchecked({Verdict::Skip}), "no reason was recorded");
  Outcome excused{Verdict::BuildError, Refusal{"clBuildProgram", "CL_BUILD_PROGRAM_FAILURE"}};
  excused.excuse(Excuse::Kind::NeedsMemory, Verdict::Skip, "65540 bytes of local memory");
  EXPECT_EQ(whyUnchecked(excused), "the program needs N bytes of local memory");
}

}  // namespace
}  // namespace clv::judge
