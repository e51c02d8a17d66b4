// Plans every case of the parallel patterns, and holds each to its sequential version.
// There is a test for each subject: --gtest_filter='polybench.gemm'. CLVERDICT_STEPS=1 prints each case's
// cost. A sample is also checked on the way to its large size, and with CLVERDICT_SHRINK=N every case is.
#include <fnmatch.h>
#include <glob.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <span>

#include "reference/frontend/compile.h"
#include "reference/plan/directives.h"
#include "reference/search/search.h"
#include "tests/corpus/patterns/planned_run.h"

namespace clv::patterns {
namespace {

using templates::Instance;

constexpr uint64_t kLeastWorkItems = 64;
constexpr double kLeastCoverage = 0.9;
constexpr unsigned kUsualShrink = 16, kCasesPerLargerOne = 8;

const char* const kChosenShrink = std::getenv("CLVERDICT_SHRINK");

struct Corpus {
  std::map<std::string, std::vector<Instance>> bySubject;  // as in `polybench/gemm`
  std::map<std::string, Instance> larger;                  // by id
  std::string problems;
};

Corpus readCorpus() {
  Corpus corpus;
  glob_t files{};
  glob(CORPUS "/{workgroup,primitives,skeletons,polybench}/*.cltmpl", GLOB_BRACE, nullptr, &files);
  for (const char* path : std::span(files.gl_pathv, files.gl_pathc)) {
    try {
      const auto everyCase = [](const std::string&) { return true; };
      for (Instance& one : templates::expand(path, everyCase, templates::Keep::SourceAndVariables))
        corpus.bySubject[one.section() + "/" + one.subject()].push_back(std::move(one));
      const unsigned shrink = kChosenShrink != nullptr ? std::stoi(kChosenShrink) : kUsualShrink;
      size_t count = 0;
      const auto sample = [&](const std::string& id) {
        return !id.starts_with("workgroup/") &&
               (kChosenShrink != nullptr || count++ % kCasesPerLargerOne == 0);
      };
      for (Instance& one :
           templates::expandLarge(path, sample, templates::Keep::SourceAndVariables, shrink)) {
        if (!one.source.empty()) corpus.larger[one.id] = std::move(one);
      }
    } catch (const std::invalid_argument& error) {
      corpus.problems += std::string(error.what()) + "\n";
    }
  }
  globfree(&files);
  return corpus;
}

const Corpus kCorpus = readCorpus();

bool serves(const Algorithm& algorithm, const std::string& subject) {
  return fnmatch(algorithm.subjects, subject.c_str(), 0) == 0;
}

frontend::Compilation compileTogether(std::span<const Instance> cases,
                                      const std::vector<std::string>& options) {
  std::string source;
  for (const Instance& one : cases) source += one.source;
  frontend::Compilation compiled =
      frontend::compile({"generated.cl", source, options, everyFeatureProfile()});
  if (compiled.facts.status != frontend::SourceFacts::Status::Valid)
    throw std::runtime_error(cases.front().id + ": " + compiled.facts.reason + "\n" +
                             compiled.facts.diagnostics);
  return compiled;
}

Plan planOf(const Instance& one, const ir::Program& program, unsigned subGroupSize) {
  static const Profile kProfile = everyFeatureProfile();
  KernelLimits limits{.maxGroupSize = kProfile.maxWorkGroupSize};
  for (unsigned size = 1; subGroupSize > 0 && size <= limits.maxGroupSize; ++size)
    limits.subGroupSizes[size] = std::min(size, subGroupSize);
  // A sequence is no kernel, and its spec names those that it runs.
  const ir::Kernel* kernel = &program.kernels.at(0);
  for (const ir::Kernel& other : program.kernels) kernel = other.name == one.kernel() ? &other : kernel;
  return search::findPlan({.program = program,
                           .kernel = *kernel,
                           .profile = kProfile,
                           .limits = limits,
                           .specs = parseDirectives(one.source, one.id).specsFor(one.kernel())});
}

enum class Size : uint8_t { Ordinary, Larger };

void checkCase(const Instance& one, const ir::Program& program, unsigned subGroupSize, Size size) {
  const Plan plan = planOf(one, program, subGroupSize);
  if (plan.outlook != Plan::Outlook::Pass) throw std::runtime_error(plan.reason + "\n" + plan.diagnostic);
  EXPECT_EQ(plan.diagnostic, "") << one.id;
  EXPECT_EQ(plan.checked, 1) << one.id;
  EXPECT_TRUE(plan.hazards.empty()) << one.id;
  if (size == Size::Ordinary) {
    EXPECT_GE(plan.workItems, kLeastWorkItems) << one.id;
    EXPECT_GE(plan.coverage, kLeastCoverage) << one.id;
  }
  for (const PlannedTrial& planned : plan.trials) {
    if (std::getenv("CLVERDICT_STEPS") != nullptr)
      std::printf("%s: %s steps, coverage %.2f\n", one.id.c_str(), std::to_string(planned.steps).c_str(),
                  plan.coverage);
    for (const Algorithm& algorithm : Sequential::all()) {
      if (serves(algorithm, one.section() + "/" + one.subject()))
        PlannedRun(one, program, planned, subGroupSize).check(algorithm);
    }
  }
}

class SubjectTest : public testing::Test {
 public:
  explicit SubjectTest(std::span<const Instance> cases) : cases_(cases) {}

  // Neighbours share a program, as they do in a run, since most of Clang's time goes on starting.
  void TestBody() override {
    const auto optionsOf = [](const Instance& one) { return parseDirectives(one.source, one.id).options; };
    for (size_t first = 0, end = 0; first < cases_.size(); first = end) {
      const std::vector<std::string> options = optionsOf(cases_[first]);
      while (end < cases_.size() && optionsOf(cases_[end]) == options) ++end;
      const std::span<const Instance> together = cases_.subspan(first, end - first);
      const frontend::Compilation compiled = compileTogether(together, options);
      for (const Instance& one : together) {
        checkAtEachSubGroupSize(one, compiled.program, Size::Ordinary);
        if (const auto larger = kCorpus.larger.find(one.id); larger != kCorpus.larger.end())
          checkAtEachSubGroupSize(larger->second, compiled.program, Size::Larger);
      }
    }
  }

 private:
  static void checkAtEachSubGroupSize(const Instance& one, const ir::Program& program, Size caseSize) {
    const bool usesSubGroups = one.features.contains("cl_khr_subgroups");
    for (const unsigned size : usesSubGroups ? std::vector<unsigned>{4, 16, 64} : std::vector<unsigned>{0}) {
      try {
        checkCase(one, program, size, caseSize);
      } catch (const std::exception& error) {
        ADD_FAILURE() << one.id << (caseSize == Size::Larger ? ", enlarged" : "")
                      << (usesSubGroups ? ", sub-groups of " + std::to_string(size) : "") << ": "
                      << error.what();
        return;
      }
    }
  }

  std::span<const Instance> cases_;
};

const bool kSubjectsAreRegistered = [] {
  for (const auto& entry : kCorpus.bySubject) {
    const std::span<const Instance> cases = entry.second;
    testing::RegisterTest(cases.front().section().c_str(), cases.front().subject().c_str(), nullptr, nullptr,
                          __FILE__, __LINE__, [cases]() -> testing::Test* { return new SubjectTest(cases); });
  }
  return true;
}();

TEST(Patterns, EachTemplateExpandsToDistinctCases) {
  EXPECT_EQ(kCorpus.problems, "");
  std::set<std::string> kernels;
  for (const auto& [subject, cases] : kCorpus.bySubject) {
    for (const Instance& one : cases)
      EXPECT_TRUE(kernels.insert(one.section() + one.kernel()).second) << one.id;
  }
  EXPECT_GE(kernels.size(), 1000U);
}

TEST(Patterns, EachAlgorithmHasASequentialVersion) {
  std::set<std::string> idle;
  for (const Algorithm& algorithm : Sequential::all()) idle.insert(algorithm.subjects);
  for (const auto& entry : kCorpus.bySubject) {
    unsigned versions = 0;
    for (const Algorithm& algorithm : Sequential::all()) {
      if (!serves(algorithm, entry.first)) continue;
      ++versions;
      idle.erase(algorithm.subjects);
    }
    EXPECT_TRUE(versions > 0 || entry.first.starts_with("workgroup/")) << entry.first << " has none";
  }
  for (const std::string& subjects : idle) ADD_FAILURE() << "no case is one of " << subjects;
}

TEST(Patterns, TheHarnessRefusesAllButAPinnedRightResult) {
  const Instance one{.id = "a/b", .source = R"(
// clverdict: launch global=4 local=4
// clverdict: arg in count=4 values=1,-2,3,4
// clverdict: arg n values=3
kernel void test_b(global int* out, global float* rough, global const int* in, int n) {
  size_t i = get_global_id(0);
  out[i] = n * in[i];
  rough[i] = native_sin((float)in[i]);
})"};
  const frontend::Compilation compiled = compileTogether({&one, 1}, {});
  const Plan plan = planOf(one, compiled.program, 0);
  PlannedRun run(one, compiled.program, plan.trials.at(0), 0);
  EXPECT_EQ(run.input<int>("in"), (std::vector<int>{1, -2, 3, 4}));
  EXPECT_EQ(run.scalar<int>("n"), 3);
  EXPECT_NO_THROW(run.expect("out", {3, -6, 9, 12}));
  EXPECT_THROW(run.expect("out", {3, -6, 9, 13}), std::runtime_error);
  EXPECT_THROW(run.expect("out", {3, -6, 9}), std::runtime_error);
  EXPECT_THROW(run.expect("in", {1, -2, 3, 4}), std::runtime_error);
  EXPECT_THROW(run.expect("rough", {0, 0, 0, 0}), std::runtime_error);
  EXPECT_THROW(run.check({"a/b", [](patterns::Run&) {}}), std::runtime_error);
}

}  // namespace
}  // namespace clv::patterns
