#include "reference/search/search.h"

#include <algorithm>
#include <stdexcept>

#include "reference/search/first_guesses.h"
#include "reference/search/growth.h"
#include "reference/search/plan_builder.h"
#include "reference/search/recorded.h"
#include "reference/search/shortage.h"
#include "reference/search/timed_plans.h"

namespace clv::search {
namespace {

// A recorded launch above this is not repeated with other data.
constexpr uint64_t kMostStepsToVary = 3'000'000;

// The launches of one kernel. With `growth`, the plan ends at its first trial, which is enlarged.
class KernelSearch {
 public:
  KernelSearch(const SearchRequest& request, const machine::PreparedKernel& kernel,
               std::optional<Growth> growth)
      : request_(request), kernel_(kernel), use_(kernel), growth_(growth), builder_(request) {}

  Plan run() {
    for (const LaunchSpec& spec : request_.specs.empty() ? std::vector<LaunchSpec>(1) : request_.specs) {
      spec.isRecorded ? addRecorded(spec) : addSpec(spec);
      if (growth_ && builder_.hasTrial()) break;
    }
    // If no launch of the application fits the device, a pass would say that it runs there.
    if (request_.variesSpecs && cheapest_ && builder_.outlook() != Plan::Outlook::Skip) addAround(*cheapest_);
    Plan plan = builder_.finish();
    plan.recorded = recorded_;
    return plan;
  }

 private:
  struct Fitted {
    LaunchSpec spec;
    uint64_t steps = 0;
  };

  SearchSpace spaceOf(const LaunchSpec& spec) const { return {request_, kernel_, use_, spec}; }

  void addSpec(const LaunchSpec& spec) {
    const SearchSpace space = spaceOf(spec);
    if (const std::optional<std::string> shortage = findShortage(space, spec))
      return builder_.skip(*shortage);
    Explorer explorer(space);
    const bool varies = request_.specs.empty() ||
                        (request_.variesSpecs && !builder_.hasTrial() && !space.leavesNothingOpen());
    Exploration found = varies ? explorer.findLaunches() : explorer.findBestLaunch();
    if (growth_ && !found.chosen.empty() && !space.leavesNothingOpen())
      found.chosen = {grow(space, found.chosen.front(), *growth_)};
    builder_.add(space, found);
  }

  void addRecorded(const LaunchSpec& recorded) {
    ++recorded_.kept;
    LaunchSpec spec;
    std::optional<std::string> shortage;
    try {
      spec = fitToKernel(recorded, request_);
      shortage = findShortage(spaceOf(spec), spec);
    } catch (const std::invalid_argument& misfit) {
      shortage = std::string("the recorded launch does not fit the kernel on this device: ") + misfit.what();
    }
    if (shortage) return builder_.skip(*shortage);

    Exploration found = Explorer(spaceOf(spec)).findBestLaunch();
    // Where not every local size that the driver may pick can be tried, one of them stands for all.
    if (spec.localIsNull && found.chosen.empty() && (found.undecided || found.tooLarge)) {
      spec.localIsNull = false;
      spec.local.clear();
      const SearchSpace open = spaceOf(spec);
      spec.local = open.specOf(open.resolve(firstGuesses(open).front())).local;
      found = Explorer(spaceOf(spec)).findBestLaunch();
    }
    builder_.add(spaceOf(spec), found);
    recorded_.judged += found.passes() ? 1 : 0;
    const bool wasRunWhole = !found.chosen.empty() && found.chosen.front()->setup.sample.empty();
    const uint64_t steps = wasRunWhole ? found.chosen.front()->execution.steps : UINT64_MAX;
    if (!cheapest_ || steps < cheapest_->steps) cheapest_ = {std::move(spec), steps};
  }

  // The application has shown how it launches the kernel, so ours raise no hazard, and count only if they
  // pass.
  void addAround(const Fitted& fitted) {
    // Unless the application is to blame, a pass would hide that the driver never got its launches.
    const bool mayPass = builder_.hasTrial() || builder_.outlook() == Plan::Outlook::Undefined;
    builder_.beginAdditions();
    const SearchSpace recorded = spaceOf(fitted.spec);
    std::vector specs{withOtherSizes(recorded, fitted.spec)};
    if (fitted.steps <= kMostStepsToVary) specs.push_back(withOtherData(recorded, fitted.spec));
    for (const LaunchSpec& spec : specs) {
      if (spec == fitted.spec) continue;
      const SearchSpace space = spaceOf(spec);
      const Exploration found = Explorer(space).findLaunches();
      if (!found.passes()) continue;
      builder_.addTrials(space, found.chosen);
      if (mayPass) builder_.conclude(Plan::Outlook::Pass, {});
    }
  }

  const SearchRequest& request_;
  const machine::PreparedKernel& kernel_;
  const KernelUse use_;
  std::optional<Growth> growth_;
  PlanBuilder builder_;
  RecordedLaunches recorded_;
  std::optional<Fitted> cheapest_;  // of the recorded launches
};

Plan buildPlan(const SearchRequest& request, std::optional<Growth> growth) {
  PlanBuilder builder(request);
  if (!request.specs.empty() && request.specs.front().isSequence()) {
    for (const LaunchSpec& sequence : request.specs) {
      builder.addSequence(request, sequence);
      if (growth && builder.hasTrial()) break;
    }
    return builder.finish();
  }
  const machine::PreparedKernel kernel(request.program, request.kernel);
  if (kernel.privateBytes <= kPrivateBytesPerGroup) return KernelSearch(request, kernel, growth).run();
  const std::string reason = "memory budget spent: a work-item has " + std::to_string(kernel.privateBytes) +
                             " bytes of private memory";
  builder.conclude(Plan::Outlook::Undetermined, {reason, reason + "\n"});
  return builder.finish();
}

}  // namespace

Plan findPlan(const SearchRequest& request) { return buildPlan(request, std::nullopt); }

Plan growPlan(const SearchRequest& request, Growth growth) { return buildPlan(request, growth); }

}  // namespace clv::search
