// The search proper: tries launches within a budget of steps, and keeps those that show the most.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "reference/search/attempt.h"
#include "reference/search/hazards.h"
#include "reference/search/mutator.h"
#include "reference/search/showing.h"

namespace clv::search {

using AttemptRef = std::shared_ptr<Attempt>;

struct Exploration {
  std::vector<AttemptRef> chosen;  // all defined, the best first
  // The most telling of the launches that were not defined, by kind.
  AttemptRef undefined, undecided, unsupported, tooLarge, outOfRoom;
  std::vector<Hazard> hazards;

  bool passes() const { return !chosen.empty() && chosen.front()->passes(); }
};

class Explorer {
 public:
  explicit Explorer(const SearchSpace& space)
      : space_(space),
        random_(space.request.seed),
        mutator_(space, random_),
        showing_(space.prepared),
        hazards_(space) {}

  Exploration findBestLaunch();
  // The best launch, then others that show more or are unlike it.
  Exploration findLaunches();

 private:
  struct Opening {
    uint32_t block;  // reached, with a successor that is not; as in Execution::reachedBlocks
    Flow condition;
    const Operation* comparison;  // that is the condition, if one is
  };

  // Null if the same launch has been tried.
  AttemptRef tryGuess(Guess guess, uint64_t stepBudget);
  AttemptRef trySetup(Guess guess, Setup setup, uint64_t stepBudget);
  AttemptRef tryFrom(const AttemptRef& parent, Guess guess);
  void remember(const AttemptRef& attempt);
  void rememberRefusal(const AttemptRef& attempt);
  bool isGood() const;
  bool mayGoOn(uint64_t steps, size_t attempts) const;

  void tryFixedLaunch(const Guess& guess);
  void tryFirstGuesses();
  void tryOtherGroups();
  void improveBest();
  void followUp(AttemptRef attempt, unsigned repairs);
  void extendCoverage();
  std::vector<Opening> openings() const;
  Guess toOpen(const Attempt& parent, const Opening& opening);
  void seekFacets();
  // The first of these that passes, and pins nearly as much as `base`.
  AttemptRef firstGood(const AttemptRef& base, const std::vector<Guess>& guesses);
  void varyShape(const AttemptRef& base);
  void varySizes(const AttemptRef& base);
  void separateSizes(const AttemptRef& base);
  void varyData(const AttemptRef& base);
  void leaveGroupToDriver(const AttemptRef& base);
  Exploration choose(const AttemptRef& base);

  const SearchSpace& space_;
  Random random_;
  Mutator mutator_;
  std::vector<Setup> tried_;
  size_t guesses_ = 0;
  uint64_t steps_ = 0;
  bool hasTriedLongLaunch_ = false;

  AttemptRef best_;                   // of the defined ones
  std::vector<AttemptRef> refused_;   // the most promising, the best first
  AttemptRef bestWithoutRace_;        // in which a wrong value is a fault
  std::vector<AttemptRef> covering_;  // defined ones that showed something new, or were the best
  Showing showing_;                   // of all those
  std::vector<AttemptRef> unlike_;    // worth running, whatever the trace says
  HazardWatch hazards_;
  Exploration result_;
};

}  // namespace clv::search
