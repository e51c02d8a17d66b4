// Each kind of buffer argument, through the real worker and real drivers.
#include <gtest/gtest.h>

#include "runner/device/worker_driver.h"
#include "tests/support/view_cases.h"

namespace clv::device {
namespace {

constexpr double kSeconds = 60;

class Views : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    ASSERT_TRUE(driver_.build(view_cases::kSource, {"-cl-std=CL1.2"}, kSeconds).done());
  }

  static void expectResults(const Answer& answer, const PlannedTrial& planned) {
    ASSERT_TRUE(answer.done()) << answer.standardError;
    EXPECT_EQ(answer.reply.memory, (std::vector{planned.allowed[0].exact, planned.trial.memory[1].contents}));
    // Oclgrind complains there of any misuse.
    EXPECT_EQ(answer.standardError, "");
  }

  WorkerDriver driver_{GetParam(), 0, Threads::Few, std::nullopt};
};

TEST_P(Views, ReachTheKernel) {
  for (const view_cases::Case& each : view_cases::all()) {
    SCOPED_TRACE(each.name);
    const PlannedTrial planned = each.planned();
    expectResults(driver_.ask(planned.trial, kSeconds), planned);
  }
}

TEST_P(Views, SeeTheirObjectResetBetweenTimedRuns) {
  for (const view_cases::Case& each : view_cases::all()) {
    SCOPED_TRACE(each.name);
    const PlannedTrial planned = each.planned();
    ASSERT_TRUE(driver_.ask(StageRequest{.trial = planned.trial, .resets = {1, 0}}, kSeconds).done());
    expectResults(driver_.ask(TimeRequest{.runs = 3, .copyToRead = 0}, kSeconds), planned);
  }
}

INSTANTIATE_TEST_SUITE_P(Drivers, Views, testing::Values(view_cases::kOclgrind, view_cases::kPocl),
                         [](const auto& each) { return each.index == 0 ? "Oclgrind" : "Pocl"; });

}  // namespace
}  // namespace clv::device
