// Tells a kernel's own bugs from the search's wrong guesses.
//
// Most launches that the machine refuses are our doing: a pitch too short, a group of the wrong size. So
// undefined behaviour is a hazard only if the user pinned the launch, or if the search got round it only by
// giving up something that real launches have.
#pragma once

#include <vector>

#include "reference/plan/hazard.h"
#include "reference/search/attempt.h"

namespace clv::search {

class HazardWatch {
 public:
  explicit HazardWatch(const SearchSpace& space) : space_(space), reachedInParallel_(space.prepared.blocks) {}

  // Every launch that the search tries.
  void add(const Attempt& attempt);
  std::vector<Hazard> hazardsBeside(const Attempt& best) const;

 private:
  struct Suspect {
    machine::Finding finding;
    NDRange range;
    std::vector<bool> reachedBlocks;
  };

  bool isPlausible(const NDRange& range) const;
  Flow addressesOf(const machine::Finding& race) const;
  std::vector<Input> chosenInputsIn(const Flow& flow) const;
  bool comesOfShortPitch(const machine::Finding& race, const Flow& addresses, const NDRange& range) const;
  bool mayHaveTooSmallGroup(const Attempt& attempt) const;
  bool isParallel(const Attempt& attempt) const;
  bool isRealRace(const Suspect& suspect, const Attempt& best) const;
  bool isNeverReachedInParallel(const Suspect& suspect) const;
  bool isReal(const Suspect& suspect, const Attempt& best) const;

  const SearchSpace& space_;
  std::vector<Suspect> suspects_;  // one for each line and kind
  std::vector<bool> reachedInParallel_;
  std::optional<machine::Finding> localFenceRace_;
  std::vector<std::pair<NDRange, Hazard>> partlyUninitialised_;
};

Hazard hazardOf(const ir::Program& program, const machine::Finding& finding);
// Those of a launch that the user pinned: the races that were borne, and uninitialised values in its outputs.
std::vector<Hazard> hazardsIn(const ir::Program& program, const Attempt& attempt);

}  // namespace clv::search
