#include "runner/launch/search.h"

#include <algorithm>

#include "runner/launch/explanation.h"
#include "runner/launch/explorer.h"
#include "runner/launch/planned_trial.h"

namespace clv::launch {
namespace {

using Outlook = Plan::Outlook;

// What the device lacks for every launch of the kernel.
std::optional<std::string> findShortage(const SearchSpace& space, const LaunchPin& pin) {
  const SearchRequest& request = space.request;
  if (request.limits.localMemoryBytes > request.profile.localMemoryBytes)
    return "needs " + std::to_string(request.limits.localMemoryBytes) + " bytes of local memory";
  for (const ir::Variable& variable : request.program.variables) {
    // A driver may leave out what it finds unused, but then what it keeps is not known.
    if (variable.space == ir::Space::Local && variable.size > request.profile.localMemoryBytes &&
        request.program.kernels.size() == 1)
      return "needs " + std::to_string(variable.size) + " bytes of local memory";
    if (variable.space == ir::Space::Global && variable.size > request.profile.allocationBytes)
      return "needs " + std::to_string(variable.size) + " bytes for one global variable";
  }
  uint64_t constantArguments = 0, parameterBytes = 0;
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    const ir::Parameter& parameter = space.parameters[i];
    const bool byValue =
        parameter.kind == ir::ParameterKind::Value || parameter.kind == ir::ParameterKind::Struct;
    parameterBytes += byValue ? parameter.layout.size : request.profile.addressBits / 8;
    constantArguments += parameter.space == ir::Space::Constant ? 1 : 0;
    if (parameter.kind == ir::ParameterKind::Image && space.imageFormatsFor(i).empty())
      return "has no image format for `" + parameter.name + "`";
  }
  if (constantArguments > request.profile.constantArguments)
    return "needs " + std::to_string(constantArguments) + " constant arguments";
  if (parameterBytes > request.profile.parameterBytes)
    return "needs " + std::to_string(parameterBytes) + " bytes of arguments";
  if (const auto& required = request.kernel.requiredGroupSize) {
    const uint64_t items = (*required)[0] * (*required)[1] * (*required)[2];
    if (items > request.limits.maxGroupSize)
      return "needs a work-group of " + std::to_string(items) + " work-items";
  }
  uint64_t room = request.limits.maxGroupSize;
  for (const uint64_t size : pin.local) room /= size;
  if (room == 0)
    return "needs a work-group of more than " + std::to_string(request.limits.maxGroupSize) + " work-items";
  return std::nullopt;
}

class PlanBuilder {
 public:
  explicit PlanBuilder(const machine::PreparedKernel& kernel) : kernel_(kernel), reached_(kernel.blocks) {}

  void add(const SearchSpace& space, const Exploration& exploration) {
    for (const AttemptRef& attempt : exploration.chosen) addTrial(space, *attempt);
    const bool passes = !exploration.chosen.empty() && exploration.chosen.front()->passes();
    if (exploration.unsupported) {
      conclude(Outlook::Unsupported, explainFinding(space, *exploration.unsupported));
    } else if (passes) {
      conclude(Outlook::Pass, {});
    } else if (!exploration.chosen.empty()) {
      concludeNothingPinned(space, exploration);
    } else if (exploration.tooLarge) {
      conclude(Outlook::Skip, {exploration.tooLarge->shortage, exploration.tooLarge->shortage + "\n"});
    } else if (exploration.undecided) {
      conclude(Outlook::Undetermined, explainFinding(space, *exploration.undecided));
    } else {
      conclude(Outlook::Undefined, explainFinding(space, *exploration.undefined));
    }
  }

  // With several pinned launches, the gravest outlook stands, and any that passes outweighs the rest.
  void conclude(Outlook outlook, Explanation explanation) {
    const auto rank = [](Outlook of) {
      constexpr std::array kOrder{Outlook::Skip, Outlook::Undefined, Outlook::Undetermined, Outlook::Pass,
                                  Outlook::Unsupported};
      return std::find(kOrder.begin(), kOrder.end(), of) - kOrder.begin();
    };
    plan_.diagnostic += explanation.diagnostic;
    if (concluded_ && rank(outlook) <= rank(plan_.outlook)) return;
    concluded_ = true;
    plan_.outlook = outlook;
    plan_.reason = std::move(explanation.reason);
  }

  Plan finish() {
    plan_.coverage = plan_.trials.empty() ? 0 : coverageOf(kernel_, reached_);
    plan_.checked = written_ == 0 ? 0 : pinned_ / written_;
    return std::move(plan_);
  }

 private:
  void addTrial(const SearchSpace& space, Attempt& attempt) {
    plan_.trials.push_back(planTrial(space, attempt));
    plan_.workItems = std::max(plan_.workItems, attempt.execution.activeWorkItems);
    written_ += attempt.written;
    pinned_ += attempt.pinned;
    for (size_t block = 0; block < reached_.size(); ++block)
      reached_[block] = reached_[block] || attempt.execution.reachedBlocks[block];
  }

  // When only launches that skip the work are defined, what stopped the others is the news.
  void concludeNothingPinned(const SearchSpace& space, const Exploration& exploration) {
    const Attempt& best = *exploration.chosen.front();
    Explanation explanation = explainNothingPinned(space, best);
    const AttemptRef& refused = exploration.undecided ? exploration.undecided : exploration.undefined;
    if (!best.firstLoose && refused) {
      const Explanation cause = explainFinding(space, *refused);
      explanation = {"no output from any defined launch; otherwise " + cause.reason, cause.diagnostic};
    }
    conclude(Outlook::Undetermined, explanation);
  }

  const machine::PreparedKernel& kernel_;
  Plan plan_;
  bool concluded_ = false;
  std::vector<bool> reached_;
  double written_ = 0, pinned_ = 0;
};

}  // namespace

Plan findPlan(const SearchRequest& request) {
  const machine::PreparedKernel kernel(request.program, request.kernel);
  const KernelUse use(kernel);
  PlanBuilder builder(kernel);
  if (kernel.privateBytes > kPrivateBytesPerGroup) {
    const std::string reason = "memory budget spent: a work-item has " + std::to_string(kernel.privateBytes) +
                               " bytes of private memory";
    builder.conclude(Outlook::Undetermined, {reason, reason + "\n"});
    return builder.finish();
  }
  for (const LaunchPin& pin : request.pins.empty() ? std::vector<LaunchPin>(1) : request.pins) {
    const SearchSpace space(request, kernel, use, pin);
    if (const std::optional<std::string> shortage = findShortage(space, pin)) {
      builder.conclude(Outlook::Skip, {*shortage, *shortage + "\n"});
      continue;
    }
    Explorer explorer(space);
    builder.add(space, request.pins.empty() ? explorer.findLaunches() : explorer.findBestLaunch());
  }
  return builder.finish();
}

}  // namespace clv::launch
