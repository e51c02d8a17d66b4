// The built-in benchmarks on the reference alone, and the arithmetic of timing on made-up clocks.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <set>

#include "reference/frontend/compile.h"
#include "reference/numeric/lane_ops.h"
#include "reference/search/search.h"
#include "runner/judge/places.h"
#include "runner/tools/bench/catalog.h"
#include "runner/tools/bench/chain_length.h"
#include "runner/tools/bench/operations.h"
#include "runner/tools/bench/samples.h"

namespace clv::bench {
namespace {

constexpr uint64_t kGroup = 8;

// Of its first launch, with `rounds` if that is not empty.
Plan planOf(const Recipe& recipe, const std::string& rounds = "") {
  const Profile profile = everyFeatureProfile();
  const frontend::Compilation compiled =
      frontend::compile({"generated.cl", recipe.timed.program->source, {}, profile});
  if (compiled.facts.status != frontend::SourceFacts::Status::Valid)
    return {.reason = compiled.facts.diagnostics};
  LaunchSpec spec = recipe.timed.launches.at(0);
  if (!rounds.empty()) spec.arguments.at("rounds").content->values = {rounds};
  return search::findPlan({compiled.program, compiled.program.kernels.at(0), profile, {}, 1, {spec}});
}

bool sameResults(const PlannedTrial& a, const PlannedTrial& b) {
  const auto same = [](const AllowedMemory& x, const AllowedMemory& y) {
    return x.exact == y.exact &&
           std::equal(x.loose.begin(), x.loose.end(), y.loose.begin(), y.loose.end(), [](auto& p, auto& q) {
             return p.offset == q.offset && describe(p.allowed, p.type) == describe(q.allowed, q.type);
           });
  };
  return std::equal(a.allowed.begin(), a.allowed.end(), b.allowed.begin(), b.allowed.end(), same);
}

// Whether a float that the buffer gets may be zero, subnormal, infinite or NaN.
bool mayDrift(const AllowedMemory& allowed) {
  const Scalar type = allowed.element.fields.at(0).scalar;
  if (!isFloat(type)) return false;
  const Format format = formatOf(type);
  const auto isNormal = [&](double value) {
    return std::isfinite(value) && std::abs(value) >= leastNormal(format);
  };
  std::set<uint64_t> loose;
  for (const LooseValue& value : allowed.loose) {
    loose.insert(value.offset);
    if (value.offset % allowed.element.size >= allowed.element.fields[0].count * bytesOf(type)) continue;
    for (const double bad : {0.0, leastSubnormal(format), double{INFINITY}, double{NAN}}) {
      if (allows(value.allowed, type, encode(format, bad))) return true;
    }
  }
  for (const ByteRange& range : allowed.written) {
    for (uint64_t at = range.begin; at < range.end; at += bytesOf(type)) {
      if (!loose.contains(at) && !isNormal(decode(format, judge::bitsAt(allowed.exact, at, type))))
        return true;
    }
  }
  return false;
}

// Every subject, and a changing few of its overloads. CLVERDICT_EXHAUSTIVE takes them all.
std::vector<Benchmark> sampleOf(const std::vector<Benchmark>& all, size_t oneIn) {
  if (std::getenv("CLVERDICT_EXHAUSTIVE") != nullptr) return all;
  std::set<std::string> subjects;
  std::vector<Benchmark> sample;
  for (size_t i = 0; i < all.size(); ++i) {
    if (subjects.insert(all[i].name.substr(0, all[i].name.find('.'))).second || i % oneIn == 0)
      sample.push_back(all[i]);
  }
  return sample;
}

TEST(Chains, AreCheckedAndEndWhereTheyBegan) {
  for (const Benchmark& benchmark : sampleOf(chainBenchmarks(), 43)) {
    SCOPED_TRACE(benchmark.name);
    const Recipe recipe = benchmark.recipe(kGroup);
    const Plan shorter = planOf(recipe), longer = planOf(recipe, "6");
    EXPECT_EQ(shorter.trials.size() + longer.trials.size(), 2U)
        << shorter.reason << recipe.timed.program->source;
    if (shorter.trials.empty() || longer.trials.empty()) continue;
    // A practical bound widens with each step.
    if (shorter.practical) continue;
    EXPECT_TRUE(sameResults(shorter.trials[0], longer.trials[0]));
    EXPECT_EQ(shorter.outlook, Plan::Outlook::Pass) << shorter.reason;
    EXPECT_GE(shorter.checked, 0.5);
    EXPECT_FALSE(mayDrift(shorter.trials[0].allowed.at(0)));
  }
}

// Once the link lets a result through, the end of the chain must change.
TEST(Chains, TakeEachResultIntoTheNextCall) {
  for (const Benchmark& benchmark : chainBenchmarks()) {
    if (!isOneOf(benchmark.name,
                 "*/sqrt.float */sincos.float2 */ilogb.double */step.float_float4 */length.float3"))
      continue;
    SCOPED_TRACE(benchmark.name);
    Recipe recipe = benchmark.recipe(kGroup);
    const std::string link = "nought = zero;";
    recipe.timed.editProgram().source.replace(recipe.timed.program->source.find(link), link.size(),
                                              "nought = 0.5f;");
    EXPECT_FALSE(
        sameResults(planOf(benchmark.recipe(kGroup), "1").trials.at(0), planOf(recipe, "1").trials.at(0)));
  }
}

TEST(Chains, CoverEveryOverloadOnce) {
  std::set<std::string> names;
  for (const Benchmark& benchmark : chainBenchmarks())
    EXPECT_TRUE(names.insert(benchmark.name).second) << benchmark.name;
  for (const char* name :
       {"latency/hypot.half16", "throughput/upsample.int3_uint3", "latency/mix.double8_double",
        "throughput/cross.float3", "latency/remainder.uchar2", "throughput/remainder.float2"})
    EXPECT_TRUE(names.contains(name)) << name;
}

TEST(MemoryAndOverhead, ArePinnedWhateverTheirRounds) {
  std::vector<Benchmark> benchmarks = sampleOf(bandwidthBenchmarks(), 7);
  for (const Benchmark& benchmark : overheadBenchmarks()) benchmarks.push_back(benchmark);
  for (const Benchmark& benchmark : benchmarks) {
    SCOPED_TRACE(benchmark.name);
    const Recipe recipe = benchmark.recipe(64);
    if (std::holds_alternative<device::TransferRequest>(recipe.method)) continue;
    const Plan plan = planOf(recipe);
    ASSERT_EQ(plan.outlook, Plan::Outlook::Pass) << plan.reason << recipe.timed.program->source;
    EXPECT_EQ(plan.checked, 1);
    const auto* repeated = std::get_if<Repeated>(&recipe.method);
    if (repeated == nullptr || repeated->stepsPerRound == 0) continue;
    EXPECT_TRUE(sameResults(plan.trials.at(0), planOf(recipe, "6").trials.at(0)));
  }
}

TEST(Bandwidth, CountsTheBytesThatAreWritten) {
  for (const Benchmark& benchmark : bandwidthBenchmarks()) {
    if (!isOneOf(benchmark.name, "*/global_write.uint2_* */global_copy.uint16_stride2")) continue;
    const Recipe recipe = benchmark.recipe(kGroup);
    const Plan plan = planOf(recipe);
    double written = 0;
    for (const ByteRange& range : plan.trials.at(0).allowed.at(0).written) written += range.end - range.begin;
    EXPECT_EQ(recipe.work.perRun, written * (isOneOf(benchmark.name, "*copy*") ? 2 : 1)) << benchmark.name;
  }
}

TEST(ChainLength, MakesFixedCostsSmall) {
  for (const double fixed : {5e-6, 1e-4, 1e-3}) {
    for (const double each : {1e-9, 1e-6, 1e-2}) {
      const ChainLength length = chooseChainLength([&](uint64_t rounds) { return fixed + each * rounds; });
      EXPECT_EQ(length.rounds % 2, 0U);
      EXPECT_GE(length.growth, 1.9) << fixed << " " << each;
      EXPECT_LT(each * length.rounds, 0.2);
    }
  }
}

TEST(ChainLength, ShowsALoopThatWasFolded) {
  EXPECT_FALSE(chooseChainLength([](uint64_t) { return 1e-5; }).grows);
  EXPECT_FALSE(chooseChainLength([](uint64_t) { return 1e-2; }).grows);
  EXPECT_FALSE(chooseChainLength([](uint64_t rounds) { return rounds == 1024 ? 2e-2 : 1e-2; }).grows);
  EXPECT_FALSE(chooseChainLength([](uint64_t rounds) { return 1e-5 * std::log2(rounds); }).grows);
}

TEST(ChainLength, StaysWithinALoopThatIsCutShort) {
  for (const double fixed : {1e-5, 1e-4}) {
    const ChainLength length =
        chooseChainLength([&](uint64_t rounds) { return fixed + 1e-8 * std::min<uint64_t>(rounds, 65'535); });
    EXPECT_TRUE(length.grows);
    EXPECT_LE(length.rounds, 65'535U);
  }
}

TEST(ChainLength, IsNotMisledByDisturbedRuns) {
  unsigned run = 0;
  const ChainLength length =
      chooseChainLength([&](uint64_t rounds) { return 1e-6 * rounds + (++run % 3 == 0 ? 0 : 0.05); });
  EXPECT_NEAR(length.growth, 2, 0.01);
}

TEST(Samples, GiveASpreadThatIgnoresOneOutlier) {
  const std::vector<double> samples{10, 9, 11, 10, 10, 500, 10, 9, 11, 10, 10};
  EXPECT_DOUBLE_EQ(spreadOf(samples), 0.1);
}

TEST(Samples, DistrustEventsThatAreMissingOrTooLong) {
  EXPECT_TRUE(eventsAreCredible({{.running = 1e-6, .host = 1e-4}}));
  EXPECT_FALSE(eventsAreCredible({{.running = 0, .host = 1e-4}}));
  EXPECT_FALSE(eventsAreCredible({{.running = 1e-6, .host = 1}}));
  EXPECT_FALSE(eventsAreCredible({{.running = 1e-9, .host = 1e-4}}));
  EXPECT_FALSE(eventsAreCredible({{.running = 1e-1, .host = 1e-4}}));
}

}  // namespace
}  // namespace clv::bench
