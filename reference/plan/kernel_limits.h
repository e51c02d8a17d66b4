// What a driver says of a kernel once it is built.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace clv {

struct KernelLimits {
  uint64_t maxGroupSize = 256;
  uint64_t localMemoryBytes = 0;  // CL_KERNEL_LOCAL_MEM_SIZE before any argument is set
  // The largest sub-group of a 1-D work-group, by the group's size. Only for sources that use sub-groups.
  std::map<uint64_t, uint32_t> subGroupSizes;
  // For a sequence, by kernel. The fields above stand in for one that is missing.
  std::map<std::string, KernelLimits> ofSteps;

  const KernelLimits& ofStep(const std::string& kernel) const {
    const auto found = ofSteps.find(kernel);
    return found == ofSteps.end() ? *this : found->second;
  }

  friend bool operator==(const KernelLimits&, const KernelLimits&) = default;
};

}  // namespace clv
