// Each kind of buffer argument, in reproducers that are written, compiled and run.
#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "runner/base/process/scratch.h"
#include "runner/tools/repro/files.h"
#include "tests/support/view_cases.h"

namespace clv::repro {
namespace {

constexpr const char* kPiglit = "/usr/lib/x86_64-linux-gnu/piglit/bin/cl-program-tester";

Reproducer reproducerOf(const view_cases::Case& each) {
  Reproducer reproducer{.timeoutSeconds = 15};
  Evidence& evidence = reproducer.evidence;
  evidence.tested.kernel = each.launch.kernel;
  evidence.tested.editProgram().source = view_cases::kSource;
  evidence.prepared.reading.facts = {.status = frontend::SourceFacts::Status::Valid,
                                     .driverOptions = {"-cl-std=CL1.2"}};
  evidence.plan.trials = {each.planned()};
  return reproducer;
}

view_cases::Case expectingOtherResults(view_cases::Case each) {
  ++each.results.back();
  return each;
}

// Runs `command` beside one file, with only this driver in sight.
int exitCodeOf(const std::string& command, const std::string& file, const std::string& text,
               const std::string& library) {
  const process::ScratchFolder folder;
  std::ofstream(folder.path() + "/" + file) << text;
  std::ofstream(folder.path() + "/driver.icd") << library << "\n";
  const std::string line = "cd '" + folder.path() + "' && unset OCL_ICD_FILENAMES && " +
                           "export OCL_ICD_VENDORS=\"$PWD/\" POCL_CACHE_DIR=\"$PWD\" && " + command;
  const int status = std::system(line.c_str());
  return WEXITSTATUS(status);
}

class Views : public testing::TestWithParam<view_cases::Case> {};

TEST_P(Views, AreKeptInC) {
  const auto run = [](const view_cases::Case& each, const std::string& library) {
    return exitCodeOf("{ cc -Wall -Werror repro.c -lOpenCL || exit 3; } && ./a.out", "repro.c",
                      cProgram(reproducerOf(each)), library);
  };
  EXPECT_EQ(run(GetParam(), view_cases::kOclgrind), 0);
  EXPECT_EQ(run(GetParam(), view_cases::kPocl), 0);
  EXPECT_EQ(run(expectingOtherResults(GetParam()), view_cases::kOclgrind), 1);
}

TEST_P(Views, AreKeptForPiglitOrSaidToBeBeyondIt) {
  const std::map<std::string, std::string> lacks{{"SubBuffers", "no sub-buffers"},
                                                 {"OverlappingViews", "no sub-buffers"},
                                                 {"EqualViews", "no sub-buffers"},
                                                 {"SharedRestrict", "cannot share memory"}};
  if (const auto lack = lacks.find(GetParam().name); lack != lacks.end()) {
    const PiglitTest test = piglitTest(reproducerOf(GetParam()));
    EXPECT_EQ(test.text, "");
    EXPECT_THAT(test.whyNot, testing::HasSubstr(lack->second));
    return;
  }
  if (!std::filesystem::exists(kPiglit)) GTEST_SKIP() << "piglit is not installed";
  const auto passes = [](const view_cases::Case& each) {
    return exitCodeOf(kPiglit + std::string(R"( a.program_test | grep -q '"result": "pass"')"),
                      "a.program_test", piglitTest(reproducerOf(each)).text, view_cases::kOclgrind) == 0;
  };
  EXPECT_TRUE(passes(GetParam()));
  EXPECT_FALSE(passes(expectingOtherResults(GetParam())));
}

INSTANTIATE_TEST_SUITE_P(Reproducers, Views, testing::ValuesIn(view_cases::all()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace clv::repro
