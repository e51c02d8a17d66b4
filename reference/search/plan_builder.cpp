#include "reference/search/plan_builder.h"

#include <algorithm>

#include "reference/search/origins.h"
#include "reference/search/planned_trial.h"
#include "reference/search/sequence.h"

namespace clv::search {

using Outlook = Plan::Outlook;

void PlanBuilder::addSequence(const SearchRequest& request, const LaunchSpec& sequence) {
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

void PlanBuilder::addTrials(const SearchSpace& space, const std::vector<AttemptRef>& attempts) {
  for (const AttemptRef& attempt : attempts) {
    addTrial(planTrial(space, *attempt), *attempt);
    coverage_.add(space, *attempt);
  }
}

void PlanBuilder::add(const SearchSpace& space, const Exploration& exploration) {
  addTrials(space, exploration.chosen);
  if (space.request.asksOriginOf && !exploration.chosen.empty()) {
    plan_.origin =
        findOrigin(space.prepared, invocationOf(space, *exploration.chosen.front(), space.request.fixedSteps),
                   plan_.trials.front().trial.launches.front(), *space.request.asksOriginOf);
  }
  addHazards(exploration.hazards);
  if (exploration.unsupported) {
    conclude(Outlook::Unsupported, explainFinding(space, *exploration.unsupported));
  } else if (exploration.passes()) {
    conclude(Outlook::Pass, {});
  } else if (!exploration.chosen.empty()) {
    concludeNothingPinned(space, exploration);
  } else if (exploration.tooLarge) {
    skip(exploration.tooLarge->shortage);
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

void PlanBuilder::conclude(Outlook outlook, Explanation explanation) {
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

Plan PlanBuilder::finish() {
  plan_.coverage = plan_.trials.empty() ? 0 : coverage_.ofBlocks();
  plan_.observed = plan_.trials.empty() ? 0 : coverage_.ofOperations();
  plan_.checked = written_ == 0 ? 0 : pinned_ / written_;
  return std::move(plan_);
}

void PlanBuilder::addHazards(const std::vector<Hazard>& hazards) {
  for (const Hazard& hazard : hazards) {
    const auto isAlike = [&](const Hazard& known) {
      return known.kind == hazard.kind && known.line == hazard.line;
    };
    if (std::ranges::none_of(plan_.hazards, isAlike)) plan_.hazards.push_back(hazard);
  }
}

void PlanBuilder::addTrial(PlannedTrial planned, const Attempt& attempt) {
  planned.isAdded = isAdding_;
  if (planned.sampled) plan_.sampled = std::min(*planned.sampled, plan_.sampled.value_or(1));
  if (onTrial_) onTrial_(planned);
  plan_.trials.push_back(std::move(planned));
  plan_.workItems = std::max(plan_.workItems, attempt.execution.activeWorkItems);
  plan_.practical |= attempt.execution.usesPracticalBounds;
  written_ += attempt.written;
  pinned_ += attempt.pinned;
}

// When only launches that skip the work are defined, what stopped the others is the news.
void PlanBuilder::concludeNothingPinned(const SearchSpace& space, const Exploration& exploration) {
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

}  // namespace clv::search
