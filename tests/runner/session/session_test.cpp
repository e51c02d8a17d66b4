// Who is blamed for what, with a fake driver and the real reference.
#include "runner/session/session.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "runner/model/wording.h"
#include "runner/source/templates/generated.h"
#include "tests/runner/session/fake_driver.h"

namespace clv::session {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Refusal kRefusal{"clSomething", "CL_INVALID_OPERATION"};
const Overrun kHang{Overrun::Limit::CpuTime, 15};
const std::string kLaunch = "// clverdict: launch global=1 local=1\n";

std::string kernelNamed(const std::string& name) {
  return "kernel void " + name + "(global uint* out) { *out = 7; }\n";
}

class Sessions : public testing::Test {
 protected:
  std::vector<Record> judge(const Batch& batch) {
    PlanStore plans;
    return session_.judge(batch, policy_, plans);
  }

  std::vector<Record> judgeFile(const std::string& source) {
    Case file{.id = "f", .open = Case::Open{.launches = {{"", {{.global = {1}, .local = {1}}}}}}};
    file.editProgram() = {.path = "f.cl", .source = source};
    return judge({file});
  }

  Outcome judgeKernel() { return judgeFile(kernelNamed("k")).at(0).result.outcome; }

  // For the first so many requests of this phase, apart from those of probes.
  void failIn(Phase chosen, const Why& trouble, int times = 1000) {
    driver_->mischief = [=, this](Phase phase, device::Answer& answer) mutable {
      if (phase == chosen && !driver_->holdsProbe() && times-- > 0) answer.trouble = trouble;
    };
  }

  static std::vector<Verdict> verdictsOf(const std::vector<Record>& records) {
    std::vector<Verdict> verdicts;
    verdicts.reserve(records.size());
    for (const Record& record : records) verdicts.push_back(record.result.outcome.verdict);
    return verdicts;
  }

  Target target_{{.description = {.profile = everyFeatureProfile()}, .name = "fake"}, 0};
  planner::Planner planner_;
  std::shared_ptr<FakeDriver> driver_ = std::make_shared<FakeDriver>();
  Session session_{target_, planner_, driver_, 15};
  Policy policy_;
};

TEST_F(Sessions, BuildAFileOnceForAllItsKernels) {
  EXPECT_THAT(verdictsOf(judgeFile(kernelNamed("a") + kernelNamed("b"))),
              ElementsAre(Verdict::Pass, Verdict::Pass));
  EXPECT_EQ(driver_->builds.size(), 1);
  EXPECT_EQ(driver_->workers, 1);
}

TEST_F(Sessions, GiveEachTroubleItsVerdictAndItsPhase) {
  Refusal noResources = kRefusal;
  noResources.lacksResources = true;
  for (const Phase phase : {Phase::Build, Phase::CreateKernel, Phase::Launch}) {
    const std::vector<std::pair<Why, Verdict>> troubles{
        {Death{SIGSEGV}, Verdict::Crash},
        {Death{.exitStatus = 1}, Verdict::Crash},
        {kHang, Verdict::Timeout},
        {Overrun{Overrun::Limit::Memory, 6144}, Verdict::Skip},
        {kRefusal, phase == Phase::Build ? Verdict::BuildError : Verdict::Fail},
        {noResources, Verdict::Skip},
        {Death{SIGKILL}, Verdict::Error}};
    for (const auto& [trouble, verdict] : troubles) {
      session_.dismissDriver();
      failIn(phase, trouble);
      const Outcome outcome = judgeKernel();
      EXPECT_EQ(outcome.verdict, verdict) << reasonOf(outcome);
      EXPECT_EQ(outcome.phase, phase) << reasonOf(outcome);
      EXPECT_EQ(outcome.why.index(), trouble.index()) << reasonOf(outcome);
      EXPECT_FALSE(outcome.flaky);
    }
  }
}

TEST_F(Sessions, ConfirmAWrongValueInAFreshWorkerWithMoreTime) {
  driver_->mischief = [](Phase phase, device::Answer& answer) {
    if (phase == Phase::Launch) answer.reply.memory[0][0] = 8;
  };
  const Outcome outcome = judgeKernel();
  EXPECT_EQ(reasonOf(outcome), "out[0] is 0x00000008 (8), allowed 0x00000007 (7)");
  EXPECT_EQ(driver_->workers, 2);
  ASSERT_EQ(driver_->limits.size(), 2);
  EXPECT_EQ(driver_->limits[1], 2 * driver_->limits[0]);
}

TEST_F(Sessions, AFaultThatDoesNotComeBackIsFlakyAndAKillIsNot) {
  failIn(Phase::Launch, Death{SIGSEGV}, 1);
  const Outcome flaky = judgeKernel();
  EXPECT_EQ(flaky.verdict, Verdict::Pass);
  EXPECT_TRUE(flaky.flaky);

  failIn(Phase::Launch, Death{SIGKILL}, 1);
  const Outcome killed = judgeKernel();
  EXPECT_EQ(killed.verdict, Verdict::Pass);
  EXPECT_FALSE(killed.flaky);
}

TEST_F(Sessions, ABuildThatFailedTwiceHasFailedForEveryKernel) {
  failIn(Phase::Build, kRefusal);
  const std::vector<Record> records = judgeFile(kernelNamed("a") + kernelNamed("b") + kernelNamed("c"));
  EXPECT_THAT(verdictsOf(records),
              ElementsAre(Verdict::BuildError, Verdict::BuildError, Verdict::BuildError));
  EXPECT_EQ(driver_->builds.size(), 4);  // twice with our -cl-std, and twice with none
}

TEST_F(Sessions, ADriverMayRefuseAnInvalidSourceButNotCrashOnIt) {
  failIn(Phase::Build, kRefusal);
  EXPECT_THAT(verdictsOf(judgeFile("not C")), ElementsAre(Verdict::Invalid));
  failIn(Phase::Build, Death{SIGABRT});
  EXPECT_THAT(verdictsOf(judgeFile("not C")), ElementsAre(Verdict::Crash));
}

TEST_F(Sessions, BlameOnlyTheGeneratedCaseThatBreaksASharedProgram) {
  Batch batch;
  for (const char* name : {"a", "bad", "c"})
    batch.push_back(source::generatedCase(
        name, name, std::string("// clverdict: kernel ") + name + "\n" + kLaunch + kernelNamed(name), "t"));
  driver_->mischief = [&](Phase phase, device::Answer& answer) {
    if (phase == Phase::Build && driver_->holds("bad")) answer.trouble = Death{SIGSEGV};
  };
  EXPECT_THAT(verdictsOf(judge(batch)), ElementsAre(Verdict::Pass, Verdict::Crash, Verdict::Pass));
}

TEST_F(Sessions, ABriefLookBlamesNoTimeout) {
  policy_.isBrief = true;
  failIn(Phase::Launch, kHang);
  const Outcome outcome = judgeKernel();
  EXPECT_EQ(outcome.verdict, Verdict::Skip);
  EXPECT_TRUE(outcome.has(Excuse::Kind::NoTimeToWait));
}

TEST_F(Sessions, ADeviceThatCannotRunATrivialKernelIsRejectedWithItsLog) {
  session_.requireHealth();
  driver_->mischief = [](Phase /*phase*/, device::Answer& answer) {
    answer.trouble = kRefusal;
    answer.reply.log = "no linker here";
  };
  EXPECT_THAT([&] { session_.requireHealth(); }, ThrowsMessage<HostFault>(HasSubstr("no linker here")));
  driver_->mischief = [](Phase phase, device::Answer& answer) {
    if (phase == Phase::Launch) answer.reply.memory[0][4] ^= 1;
  };
  EXPECT_THAT([&] { session_.requireHealth(); }, ThrowsMessage<HostFault>(HasSubstr("result is wrong")));
}

TEST_F(Sessions, ADeviceThatTheReferenceDoesNotModelIsRefused) {
  const auto start = [&](const DeviceDescription& description) {
    Target target({.description = description, .name = "odd"}, 0);
    Session(target, planner_, driver_, 15).requireHealth();
  };
  EXPECT_THAT([&] { start({.isBigEndian = true}); },
              ThrowsMessage<HostFault>(HasSubstr("odd is big-endian")));
  EXPECT_THAT([&] { start({.version = "OpenCL 1.1", .profile = {.deviceVersion = 110}}); },
              ThrowsMessage<HostFault>(HasSubstr("only OpenCL 1.1")));
}

TEST_F(Sessions, AProbeGetsAllOfALargeTimeoutAndNoLessThanTheDefault) {
  Session(target_, planner_, driver_, 600).requireHealth();
  EXPECT_EQ(driver_->probeLimit, 600);
  Session(target_, planner_, driver_, 0.1).requireHealth();
  EXPECT_EQ(driver_->probeLimit, 15);
}

TEST_F(Sessions, AHostThatBreaksInTheMidstOfARunIsNoFault) {
  session_.requireHealth();
  driver_->mischief = [](Phase /*phase*/, device::Answer& answer) { answer.trouble = Death{SIGABRT}; };
  EXPECT_THROW(judgeKernel(), HostFault);
}

TEST_F(Sessions, AKilledProbeIsRepeatedAndLeavesNoWrongProfile) {
  int requests = 0, kills = 0;
  const auto killAfterHealthCheck = [&](int times) {
    requests = kills = 0;
    driver_->mischief = [&, times](Phase phase, device::Answer& answer) {
      if (phase == Phase::Build && ++requests > 1 && kills++ < times) answer.trouble = Death{SIGKILL};
    };
  };
  killAfterHealthCheck(0);
  session_.probeDevice();
  const int usualRequests = requests;
  killAfterHealthCheck(1);
  session_.probeDevice();
  EXPECT_EQ(requests, usualRequests + 1);
  killAfterHealthCheck(2);
  EXPECT_THAT([&] { session_.probeDevice(); }, ThrowsMessage<HostFault>(HasSubstr("killed from outside")));
}

TEST_F(Sessions, AProbeThatFailsItsCheckIsAnErrorAndNoFactAboutTheDevice) {
  // The fake driver does not run the probe of the macros, so it leaves no checksum.
  const Outcome outcome =
      judgeFile("#ifdef __SOME_VENDOR__\n#endif\n" + kernelNamed("k")).at(0).result.outcome;
  EXPECT_EQ(outcome.verdict, Verdict::Error) << reasonOf(outcome);
  EXPECT_THAT(reasonOf(outcome), HasSubstr("__SOME_VENDOR__"));
}

TEST_F(Sessions, AToolsOwnLaunchIsBlamedOnlyAsFarAsTheReferenceVouchesForIt) {
  const auto verdictOf = [&](const Why& trouble, Assurance assurance) {
    failIn(Phase::Launch, trouble);
    const PreparedProgram prepared{.request = {.source = kernelNamed("k")}};
    const Session::Steps steps = [&](double /*patience*/) {
      session_.build(prepared, 1);
      session_.ask(prepared, Phase::TimedLaunch, Trial{.memory = {{Bytes(8)}}}, 1, assurance);
      return Outcome{Verdict::Pass};
    };
    return session_.confirm(steps).verdict;
  };
  EXPECT_EQ(verdictOf(kHang, Assurance::Whole), Verdict::Timeout);
  EXPECT_EQ(verdictOf(kHang, Assurance::NotForTime), Verdict::Skip);
  EXPECT_EQ(verdictOf(Death{SIGSEGV}, Assurance::NotForTime), Verdict::Crash);
  EXPECT_EQ(verdictOf(Death{SIGSEGV}, Assurance::None), Verdict::Undetermined);
}

}  // namespace
}  // namespace clv::session
