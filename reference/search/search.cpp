#include "reference/search/search.h"

#include <algorithm>

#include "reference/search/coverage.h"
#include "reference/search/explanation.h"
#include "reference/search/explorer.h"
#include "reference/search/growth.h"
#include "reference/search/origins.h"
#include "reference/search/planned_trial.h"
#include "reference/search/sequence.h"
#include "reference/search/shortage.h"
#include "reference/search/timed_plans.h"

namespace clv::search {
namespace {

using Outlook = Plan::Outlook;

class PlanBuilder {
 public:
  explicit PlanBuilder(const SearchRequest& request) : onTrial_(request.onTrial) {}

  void addSequence(const SearchRequest& request, const LaunchSpec& sequence) {
    SequenceRun run = runSequence(request, sequence);
    if (run.planned) {
      addTrial(std::move(*run.planned), run.whole);
      coverage_.add(run.coverage);
      plan_.origin = std::move(run.origin);
      addHazards(hazardsIn(request.program, run.whole));
    } else if (run.outlook == Outlook::Undefined) {
      addHazards({hazardOf(request.program, *run.whole.execution.finding)});
    }
    conclude(run.outlook, std::move(run.explanation));
  }

  void add(const SearchSpace& space, const Exploration& exploration) {
    for (const AttemptRef& attempt : exploration.chosen) {
      addTrial(planTrial(space, *attempt), *attempt);
      coverage_.add(space, *attempt);
    }
    if (space.request.asksOriginOf && !exploration.chosen.empty()) {
      plan_.origin = findOrigin(space.prepared, invocationOf(space, *exploration.chosen.front(), kFixedSteps),
                                plan_.trials.front().trial.launches.front(), *space.request.asksOriginOf);
    }
    addHazards(exploration.hazards);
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
    } else if (exploration.outOfRoom) {
      conclude(Outlook::Skip, explainFinding(space, *exploration.outOfRoom));
    } else {
      conclude(Outlook::Undefined, explainFinding(space, *exploration.undefined));
      if (!space.request.specs.empty())
        addHazards({hazardOf(space.request.program, *exploration.undefined->execution.finding)});
    }
  }

  // With several fixed launches, the gravest outlook stands, and any that passes outweighs the rest.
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
    plan_.heading = std::move(explanation.heading);
  }

  bool hasTrial() const { return !plan_.trials.empty(); }

  Plan finish() {
    plan_.coverage = plan_.trials.empty() ? 0 : coverage_.ofBlocks();
    plan_.observed = plan_.trials.empty() ? 0 : coverage_.ofOperations();
    plan_.checked = written_ == 0 ? 0 : pinned_ / written_;
    return std::move(plan_);
  }

 private:
  void addHazards(const std::vector<Hazard>& hazards) {
    for (const Hazard& hazard : hazards) {
      const auto isAlike = [&](const Hazard& known) {
        return known.kind == hazard.kind && known.line == hazard.line;
      };
      if (std::ranges::none_of(plan_.hazards, isAlike)) plan_.hazards.push_back(hazard);
    }
  }

  void addTrial(PlannedTrial planned, const Attempt& attempt) {
    if (onTrial_) onTrial_(planned);
    plan_.trials.push_back(std::move(planned));
    plan_.workItems = std::max(plan_.workItems, attempt.execution.activeWorkItems);
    plan_.practical |= attempt.execution.usesPracticalBounds;
    written_ += attempt.written;
    pinned_ += attempt.pinned;
  }

  // When only launches that skip the work are defined, what stopped the others is the news.
  void concludeNothingPinned(const SearchSpace& space, const Exploration& exploration) {
    const Attempt& best = *exploration.chosen.front();
    Explanation explanation = explainNothingPinned(space, best);
    const AttemptRef& refused = exploration.undecided   ? exploration.undecided
                                : exploration.undefined ? exploration.undefined
                                                        : exploration.outOfRoom;
    if (!best.firstLoose && best.changed == 0 && refused) {
      const Explanation cause = explainFinding(space, *refused);
      const std::string start = "no output from any defined launch; otherwise ";
      explanation = {start + cause.reason, cause.diagnostic,
                     start + std::string(nameOf(refused->execution.finding->problem))};
    }
    conclude(Outlook::Undetermined, explanation);
  }

  const std::function<void(PlannedTrial&)>& onTrial_;
  Plan plan_;
  bool concluded_ = false;
  Coverage coverage_;
  double written_ = 0, pinned_ = 0;
};

// With `growth`, the plan ends at its first trial, which is enlarged.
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
  const KernelUse use(kernel);
  if (kernel.privateBytes > kPrivateBytesPerGroup) {
    const std::string reason = "memory budget spent: a work-item has " + std::to_string(kernel.privateBytes) +
                               " bytes of private memory";
    builder.conclude(Outlook::Undetermined, {reason, reason + "\n"});
    return builder.finish();
  }
  for (const LaunchSpec& spec : request.specs.empty() ? std::vector<LaunchSpec>(1) : request.specs) {
    const SearchSpace space(request, kernel, use, spec);
    if (const std::optional<std::string> shortage = findShortage(space, spec)) {
      builder.conclude(Outlook::Skip, {*shortage, *shortage + "\n"});
      continue;
    }
    Explorer explorer(space);
    const bool varies =
        request.specs.empty() || (request.variesSpecs && !builder.hasTrial() && !space.leavesNothingOpen());
    Exploration found = varies ? explorer.findLaunches() : explorer.findBestLaunch();
    if (growth && !found.chosen.empty()) found.chosen = {grow(space, found.chosen.front(), *growth)};
    builder.add(space, found);
    if (growth && builder.hasTrial()) break;
  }
  return builder.finish();
}

}  // namespace

Plan findPlan(const SearchRequest& request) { return buildPlan(request, std::nullopt); }

Plan growPlan(const SearchRequest& request, Growth growth) { return buildPlan(request, growth); }

}  // namespace clv::search
