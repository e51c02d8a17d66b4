#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "runner/model/case.h"
#include "runner/model/selection.h"
#include "runner/model/wording.h"

namespace clv {
namespace {

using testing::ElementsAre;
using testing::Field;

TEST(Selection, PrunesOnlyWhatCannotMatch) {
  const Selection selection{.filters = {"math/hy*", "a/k"}};
  for (const char* prefix : {"math", "math/hypot", "a"})
    EXPECT_TRUE(selection.mayMatchUnder(prefix)) << prefix;
  EXPECT_FALSE(selection.mayMatchUnder("math/sin"));
  EXPECT_TRUE(selection.matches("math/hypot/k.float4"));
  EXPECT_FALSE(selection.matches("a/k2"));
}

TEST(Shards, AreEvenAndNeverChange) {
  for (uint32_t index = 1; index <= 7; ++index) {
    int count = 0;
    for (int number = 0; number < 7000; ++number) count += Shard{index, 7}.has(std::to_string(number));
    EXPECT_NEAR(count, 1000, 100);
  }
  // The SHA-256 of "abc" starts with ba7816bf8f01cfea.
  EXPECT_TRUE((Shard{0xea + 1, 256}.has("abc")));
}

TEST(Cases, AnOpenOneStandsForEachKernelAndSequence) {
  const LaunchSpec forAll{.global = {8}}, own{.global = {4}},
      sequence{.name = "twice", .steps = {{.name = "step"}}};
  const Case file{.id = "f", .open = Case::Open{"v", {{"", {forAll}}, {"b", {own}}, {"twice", {sequence}}}}};
  const std::vector<Case> cases = casesOf(file, {"a", "b", "step"});
  ASSERT_THAT(cases, ElementsAre(Field(&Case::id, "f/a.v"), Field(&Case::id, "f/b.v"),
                                 Field(&Case::id, "f/twice.v")));
  EXPECT_THAT(cases[0].launches, ElementsAre(forAll));
  EXPECT_THAT(cases[1].launches, ElementsAre(own));
  EXPECT_THAT(casesOf(file, {}), ElementsAre(Field(&Case::id, "f.v")));
  EXPECT_THAT(casesOf(cases[0], {"other"}), ElementsAre(Field(&Case::id, "f/a.v")));
}

TEST(Cases, EditingAProgramLeavesThoseThatShareIt) {
  Case first;
  first.editProgram().source = "old";
  Case second = first;
  second.editProgram().source = "new";
  EXPECT_EQ(first.program->source, "old");
  EXPECT_EQ(second.program->source, "new");
}

TEST(Wording, GivesTheGroundsTheExcusesAndTheFirstAttempt) {
  const Outcome crash{Verdict::Crash, Death{SIGSEGV}, Phase::Build};
  EXPECT_EQ(reasonOf(crash), "SIGSEGV while building");
  Outcome slow{Verdict::Timeout, Overrun{Overrun::Limit::CpuTime, 30}, Phase::Launch};
  slow.excuse(Excuse::Kind::LargeProgram);
  slow.firstAttempt = std::make_shared<Outcome>(crash);
  EXPECT_EQ(
      reasonOf(slow),
      "so large a program may need a larger --timeout; no end after 30 s of CPU time while running a launch; "
      "the first attempt was a crash: SIGSEGV while building");
  EXPECT_EQ(reasonOf({Verdict::Pass}), "");
}

}  // namespace
}  // namespace clv
