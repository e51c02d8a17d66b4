// What it takes for a fault to be recognised as a finding.
#include "runner/report/findings/recognition.h"

#include <gtest/gtest.h>

#include <bit>
#include <csignal>

namespace clv::report {
namespace {

using frontend::Construct;
using frontend::Traits;

constexpr const char* kDrivers = R"(
["acme-1.0"]
type = "CPU"
["acme-2.0"]
type = "CPU"
)";

constexpr const char* kFindings = R"(
[[finding]]
what = "tanh"
severity = "edge-case"
rule = "Edges"
corpus = ["math/tanh.*"]
signs = { builtins = ["tanh"], symptoms = ["near-miss"], seen = [0.99999994] }
on."acme-1.0" = {}
on."acme-2.0" = { detail = "still" }

[[finding]]
what = "normalize"
severity = "edge-case"
signs = { builtins = ["normalize"], symptoms = ["unexpected-nan"] }
on."acme-1.0" = {}

[[finding]]
what = "length"
severity = "edge-case"
signs = { builtins = ["length"], symptoms = ["unexpected-nan"] }
on."acme-1.0" = {}

[[finding]]
what = "switch"
severity = "crash"
signs = { constructs = ["barrier*"], says = "no dominator" }
on."acme-1.0" = { examples = ["faults/states"] }

[[finding]]
what = "linked"
severity = "crash"
corpus = ["math/*@link"]
on."acme-1.0" = {}
)";

Outcome wrong(Symptom symptom, float seen = 0) {
  const WrongValue value{.symptom = symptom, .type = Scalar::F32, .seen = std::bit_cast<uint32_t>(seen)};
  return {Verdict::Fail, WrongValues{.first = {value}}};
}

Outcome crash(std::string complaint) {
  return {
      .verdict = Verdict::Crash, .why = Death{SIGABRT}, .details = {.standardError = std::move(complaint)}};
}

Diagnosis diagnose(Outcome outcome, const Traits& traits, std::string id = "mine/k",
                   std::string driver = "acme-1.0") {
  static const Findings kKnown =
      Findings::parse({{"findings/drivers.toml", kDrivers},
                       {"findings/all.toml", kFindings},
                       {"acme-1.0/baseline.csv",
                        "math/tanh.float,Fail\nfaults/states/k,Fail\nodd/k,Crash\n"
                        "math/tanh.float@binary,Fail\nmath/tanh.float@link,Crash\n"},
                       {"acme-2.0/baseline.csv", ""}});
  return diagnosisOf({.result = {.id = std::move(id), .outcome = std::move(outcome)}}, traits,
                     {.driver = std::move(driver)}, kKnown);
}

std::string findingOf(const Diagnosis& diagnosis) {
  return diagnosis.recognition ? diagnosis.recognition->finding : "none";
}

TEST(Recognition, ANearMissInALargeKernelByTheBuiltinBehindIt) {
  const Traits traits{.builtins = {"exp", "tanh"}, .constructs = {Construct::Loop}};
  const auto from = [&](const char* builtin) {
    Outcome outcome = wrong(Symptom::NearMiss, 0.99999994F);
    outcome.details.origin = Origin{.builtin = builtin};
    return findingOf(diagnose(outcome, traits));
  };
  EXPECT_EQ(from("tanh"), "tanh");
  EXPECT_EQ(from("exp"), "none");
}

const Outcome kAlmostOne = wrong(Symptom::NearMiss, 0.99999994F);

TEST(Recognition, OfAWrongNumberNeedsTheBuiltinAloneAndTheValue) {
  const Diagnosis alone = diagnose(kAlmostOne, {{"tanh"}});
  EXPECT_EQ(findingOf(alone), "tanh");
  EXPECT_EQ(alone.severity, Severity::EdgeCase);
  EXPECT_EQ(alone.rule, "Edges");
  EXPECT_EQ(findingOf(diagnose(kAlmostOne, {{"tanh", "exp"}})), "none");
  EXPECT_EQ(findingOf(diagnose(kAlmostOne, {{"tanh"}, {Construct::Loop}})), "none");
  const Diagnosis other = diagnose(wrong(Symptom::NearMiss, 0.5F), {{"tanh"}});
  EXPECT_EQ(findingOf(other), "none");
  EXPECT_EQ(other.severity, Severity::Accuracy);
}

TEST(Recognition, OfAPeculiarSymptomHoldsInALargeKernelUnlessTwoFindingsFit) {
  const Outcome nan = wrong(Symptom::UnexpectedNan);
  EXPECT_EQ(findingOf(diagnose(nan, {{"normalize", "exp"}, {Construct::Loop}, 50})), "normalize");
  EXPECT_EQ(findingOf(diagnose(nan, {{"normalize", "length"}})), "none");
}

TEST(Recognition, OfABreakdownNeedsTheDriversWords) {
  const Traits barriers{{}, {Construct::BarrierInLoop}};
  EXPECT_EQ(findingOf(diagnose(crash("error: no dominator!"), barriers)), "switch");
  EXPECT_EQ(findingOf(diagnose(crash(""), barriers)), "none");
  EXPECT_EQ(findingOf(diagnose(crash("error: no dominator!"), {})), "none");
}

TEST(Recognition, OfACaseNeedsItsStatusInTheBaselineAndNoOtherSymptom) {
  EXPECT_EQ(diagnose(kAlmostOne, {}, "math/tanh.float").recognition.value().by, Recognition::By::Case);
  EXPECT_EQ(findingOf(diagnose(kAlmostOne, {}, "math/tanh.double")), "none");
  EXPECT_EQ(findingOf(diagnose(crash(""), {}, "math/tanh.float")), "none");
  EXPECT_EQ(findingOf(diagnose(wrong(Symptom::OtherValue, 7), {}, "math/tanh.float")), "none");
  EXPECT_EQ(findingOf(diagnose(crash(""), {}, "odd/k")), "");
  // The finding's worst symptom is a crash, and this case's is not.
  const Diagnosis milder = diagnose(wrong(Symptom::OtherValue), {}, "faults/states/k");
  EXPECT_EQ(findingOf(milder), "switch");
  EXPECT_EQ(milder.severity, Severity::Miscompile);
}

TEST(Recognition, OnAnotherRouteIsThatOfTheSourceUnlessItGoesWrongOtherwise) {
  EXPECT_EQ(findingOf(diagnose(kAlmostOne, {}, "math/tanh.float@binary")), "tanh");
  EXPECT_EQ(findingOf(diagnose(crash(""), {}, "math/tanh.float@link")), "linked");
}

TEST(Recognition, PrefersTheDevicesOwnVersionAndThenTheNewest) {
  EXPECT_EQ(findingOf(diagnose(kAlmostOne, {{"tanh"}}, "mine/k", "acme-3.0")), "tanh still");
  EXPECT_EQ(findingOf(diagnose(kAlmostOne, {}, "math/tanh.float", "acme-3.0")), "tanh");
  EXPECT_EQ(findingOf(diagnose(kAlmostOne, {{"tanh"}}, "mine/k", "other-1.0")), "none");
}

TEST(Findings, ThoseThatAreShippedCanBeRead) {
  const Findings& shipped = Findings::shipped();
  EXPECT_GT(shipped.findings.size(), shipped.drivers.size());
  for (const DriverFinding& each : shipped.findings) EXPECT_FALSE(each.what.empty() || each.rule.empty());
}

}  // namespace
}  // namespace clv::report
