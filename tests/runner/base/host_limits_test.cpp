#include "runner/base/process/host_limits.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "runner/base/process/scratch.h"

namespace clv::process {
namespace {

constexpr uint64_t kGibibyte = uint64_t{1} << 30;

// The jobs of a machine with 64 cores, where each needs 1 GiB.
unsigned jobsUnder(const std::map<std::string, std::string>& files) {
  const ScratchFolder root;
  for (const auto& [name, text] : files) {
    const std::filesystem::path path = root.path() + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  }
  return coresWithin(readQuota(root.path() + "/membership", root.path()), 64, kGibibyte);
}

TEST(Quota, NoneLeavesEveryCore) {
  EXPECT_EQ(jobsUnder({}), 64);
  EXPECT_EQ(jobsUnder({{"membership", "0::/"}, {"cpu.max", "max 100000"}, {"memory.max", "max"}}), 64);
  EXPECT_EQ(jobsUnder({{"membership", "3:cpu,cpuacct:/\n2:memory:/"},
                       {"cpu,cpuacct/cpu.cfs_quota_us", "-1"},
                       {"cpu,cpuacct/cpu.cfs_period_us", "100000"},
                       {"memory/memory.limit_in_bytes", "9223372036854771712"}}),
            64);
}

TEST(Quota, TheTightestAncestorCounts) {
  EXPECT_EQ(jobsUnder({{"membership", "0::/job/step"},
                       {"job/cpu.max", "250000 100000"},
                       {"job/step/cpu.max", "800000 100000"}}),
            3);
  EXPECT_EQ(jobsUnder({{"membership", "0::/job"}, {"job/memory.max", std::to_string(5 * kGibibyte + 1)}}), 5);
  EXPECT_EQ(jobsUnder({{"membership", "0::/job"}, {"job/memory.max", "1000000"}}), 1);
}

TEST(Quota, AContainerMayMountItsOwnGroupAsTheRoot) {
  EXPECT_EQ(jobsUnder({{"membership", "4:cpu,cpuacct:/docker/abc"},
                       {"cpu,cpuacct/cpu.cfs_quota_us", "200000"},
                       {"cpu,cpuacct/cpu.cfs_period_us", "100000"}}),
            2);
}

}  // namespace
}  // namespace clv::process
