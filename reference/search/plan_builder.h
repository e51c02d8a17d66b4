// Gathers what searches and sequences found into one plan.
#pragma once

#include "reference/search/coverage.h"
#include "reference/search/explanation.h"
#include "reference/search/explorer.h"

namespace clv::search {

class PlanBuilder {
 public:
  explicit PlanBuilder(const SearchRequest& request) : onTrial_(request.onTrial) {}

  void addSequence(const SearchRequest& request, const LaunchSpec& sequence);
  void addTrials(const SearchSpace& space, const std::vector<AttemptRef>& attempts);
  // Its trials, its hazards and its outlook.
  void add(const SearchSpace& space, const Exploration& exploration);
  // With several fixed launches, the gravest outlook stands, and any that passes outweighs the rest.
  void conclude(Plan::Outlook outlook, Explanation explanation);
  void skip(const std::string& reason) { conclude(Plan::Outlook::Skip, {reason, reason + "\n"}); }

  // The trials from now on are additions to those of an application.
  void beginAdditions() { isAdding_ = true; }

  bool hasTrial() const { return !plan_.trials.empty(); }
  Plan::Outlook outlook() const { return plan_.outlook; }
  Plan finish();

 private:
  void addHazards(const std::vector<Hazard>& hazards);
  void addTrial(PlannedTrial planned, const Attempt& attempt);
  void concludeNothingPinned(const SearchSpace& space, const Exploration& exploration);

  const std::function<void(PlannedTrial&)>& onTrial_;
  Plan plan_;
  bool concluded_ = false, isAdding_ = false;
  Coverage coverage_;
  double written_ = 0, pinned_ = 0;
};

}  // namespace clv::search
