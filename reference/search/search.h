// Finds launches under which a kernel is defined and shows as much of its work as it can.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "reference/plan/kernel_limits.h"
#include "reference/plan/launch_spec.h"
#include "reference/plan/plan.h"
#include "reference/program/profile.h"
#include "reference/program/program.h"

namespace clv::search {

// For a launch or a sequence that its owner has fixed; and for one on which a driver's blame hangs.
constexpr uint64_t kFixedSteps = 400'000'000, kUtmostSteps = 3'000'000'000;

struct SearchRequest {
  const ir::Program& program;
  const ir::Kernel& kernel;  // any one if the specs are sequences, whose steps name theirs
  const Profile& profile;
  KernelLimits limits;
  uint64_t seed = 0;
  std::vector<LaunchSpec> specs;  // a trial for each; with none, the search is free
  // The main file, as the front end was given it, so that a diagnostic can quote its lines.
  std::string_view path, source;
  uint64_t fixedSteps = kFixedSteps;  // the budget of a launch that its spec fixes whole
  bool variesSpecs =
      false;  // the first that is defined gets more trials, which differ in what it leaves open
  std::optional<TrialPlace> asksOriginOf;      // in the first trial
  std::function<void(PlannedTrial&)> onTrial;  // sees each as it joins the plan, and may defer it
  bool maySample = false;  // a launch that is beyond its budget is then judged on a sample of its groups
  const DataFiles* data = nullptr;  // those that the specs name
};

// A pure function of the request. Throws std::invalid_argument for a spec that does not fit the kernel.
Plan findPlan(const SearchRequest& request);

}  // namespace clv::search
