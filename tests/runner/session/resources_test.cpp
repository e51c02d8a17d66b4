// Neither PoCL 3.1 nor Oclgrind has variables at program scope, so the driver's refusal is made up.
#include <gmock/gmock.h>

#include "runner/model/wording.h"
#include "runner/session/blame.h"

namespace clv {
namespace {

Outcome refusalOf(const std::string& variables, uint64_t limit) {
  Profile profile = everyFeatureProfile();
  profile.globalVariableBytes = limit;
  const std::string source = variables + "\nkernel void k(global uchar* out) { *out = a[*out] + b[*out]; }";
  const planner::Reading reading = planner::Planner().read({"k.cl", source, {"-cl-std=CL2.0"}, profile});
  const device::Answer answer{Refusal{.call = "clBuildProgram", .error = "CL_BUILD_PROGRAM_FAILURE"}};
  return session::outcomeOf(answer, Phase::Build,
                            {.reading = reading, .settled = session::outcomeOf(reading.facts)});
}

TEST(Resources, OnlyAGlobalVariableOverTheDevicesLimitExcusesARefusal) {
  EXPECT_EQ(refusalOf("global uchar a[70000], b[70000];", 70000).verdict, Verdict::BuildError);
  const Outcome over = refusalOf("global uchar a[1], b[70001];", 70000);
  EXPECT_EQ(over.verdict, Verdict::Skip);
  EXPECT_THAT(reasonOf(over), testing::HasSubstr("70001 bytes for one global variable"));
}

}  // namespace
}  // namespace clv
