// Finds launches under which a kernel is defined and shows as much of its work as it can.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "reference/program/profile.h"
#include "reference/program/program.h"
#include "runner/launch/pins.h"
#include "runner/launch/plan.h"

namespace clv::launch {

// What the driver says of the kernel once it is built.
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

struct SearchRequest {
  const ir::Program& program;
  const ir::Kernel& kernel;  // any one if the pins are sequences, whose steps name theirs
  const Profile& profile;
  KernelLimits limits;
  uint64_t seed = 0;
  std::vector<LaunchPin> pins;  // a trial for each; with none, the search is free
  // The main file, as the front end was given it, so that a diagnostic can quote its lines.
  std::string_view path, source;
  uint64_t mostPinnedSteps = UINT64_MAX;  // lowers the budget of a launch that its pin fixes whole
};

// A pure function of the request. Throws std::invalid_argument for a pin that does not fit the kernel.
Plan findPlan(const SearchRequest& request);

}  // namespace clv::launch
