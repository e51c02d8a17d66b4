#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "reference/numeric/float_set.h"
#include "reference/numeric/lane_ops.h"
#include "reference/search/random.h"
#include "runner/base/process/scratch.h"
#include "runner/judge/causes.h"
#include "runner/tools/repro/allowed_bits.h"
#include "runner/tools/repro/contents.h"
#include "runner/tools/repro/files.h"
#include "runner/tools/repro/passes.h"

namespace clv::repro {
namespace {

TEST(AllowedBits, AreThoseThatTheJudgeAllows) {
  for (uint64_t round = 0; round < 40; ++round) {
    const uint64_t random = search::mixBits(round, 1), a = random & 0xFFFF, b = random >> 16 & 0xFFFF;
    const auto [from, to] = std::minmax({decode(kF16, a & 0xFBFF), decode(kF16, b & 0xFBFF)});
    FloatSet set = FloatSet::between(kF16, from, to);
    set.nan = (random >> 32 & 1) != 0;
    set.positiveZero = (random >> 33 & 1) != 0;
    set.negativeZero = (random >> 34 & 1) != 0;
    const Lane lane = round % 4 == 0 ? Lane::ints({a, b}) : laneOf(kF16, set);
    const std::vector<BitRange> ranges = allowedBits(lane, Scalar::F16);
    for (uint64_t bits = 0; bits <= 0xFFFF; ++bits) {
      const auto holds = [&](const BitRange& range) { return range.lo <= bits && bits <= range.hi; };
      ASSERT_EQ(std::any_of(ranges.begin(), ranges.end(), holds), allows(lane, Scalar::F16, bits))
          << bits << " in " << describe(lane, Scalar::F16);
    }
  }
}

TEST(Cuts, ThatOverlapAnEarlierOneAreLeftOutWhole) {
  const frontend::Cut first{{{{2, 4}, "x"}}}, overlapping{{{{0, 1}, ""}, {{3, 5}, ""}}},
      next{{{{4, 6}, "y"}}};
  EXPECT_EQ(withCuts("abcdefg", {first, overlapping, next}), "abxyg");
}

TEST(Contents, FieldsKeepTheirValuesWhenAnotherGoes) {
  const ir::Field a{0, Scalar::I32, 1, ".a"}, b{4, Scalar::F32, 2, ".b"}, c{12, Scalar::I32, 1, ".c"};
  const Content content{.mode = Content::Mode::Values,
                        .values = {"1", "2.5", "3.5", "4", "5", "6.5", "7.5", "8"}};
  const LaunchSpec fitted = refitted({.arguments = {{"s", {content}}, {"gone", {content}}}},
                                     {{.name = "s", .layout = {.fields = {a, b, c}}}, {.name = "gone"}},
                                     {{.name = "s", .layout = {.fields = {a, c}}}});
  ASSERT_EQ(fitted.arguments.size(), 1);
  EXPECT_EQ(fitted.arguments.at("s").content->values, (std::vector<std::string>{"1", "4", "5", "8"}));
}

// The exit code of repro.c on Oclgrind, for two launches that add 2 and 3 to a 1.
int exitCodeWhenExpecting(uint8_t sum) {
  Reproducer reproducer{.timeoutSeconds = 15};
  Evidence& evidence = reproducer.evidence;
  evidence.tested.editProgram().source = "kernel void add(global uchar *sum, uchar term) { *sum += term; }";
  evidence.prepared.reading.facts = {.status = frontend::SourceFacts::Status::Valid,
                                     .driverOptions = {"-cl-std=CL1.2"}};
  PlannedTrial& planned = evidence.plan.trials.emplace_back();
  planned.trial.memory = {{.contents = {1}}};
  for (const uint8_t term : {2, 3})
    planned.trial.launches.push_back(
        {"add", {}, {{Argument::Kind::Memory}, {Argument::Kind::Value, {term}}}});
  planned.allowed = {{.name = "sum", .element = {.fields = {{}}}, .exact = {sum}, .written = {{0, 1}}}};

  const process::ScratchFolder folder;
  std::ofstream(folder.path() + "/repro.c") << cProgram(reproducer);
  std::ofstream(folder.path() + "/oclgrind.icd") << "/usr/lib/oclgrind/liboclgrind-rt-icd.so\n";
  const std::string command = "cd '" + folder.path() + "' && { cc repro.c -lOpenCL || exit 3; } && " +
                              "env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS=\"$PWD/\" ./a.out";
  const int status = std::system(command.c_str());
  return WEXITSTATUS(status);
}

TEST(CProgram, RunsLaunchesThatShareMemory) {
  EXPECT_EQ(exitCodeWhenExpecting(6), 0);
  EXPECT_EQ(exitCodeWhenExpecting(4), 1);
}

}  // namespace
}  // namespace clv::repro
