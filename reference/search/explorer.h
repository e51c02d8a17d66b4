// The search proper: tries launches within a budget of steps, and keeps those that show the most.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "reference/search/attempt.h"
#include "reference/search/mutator.h"

namespace clv::search {

using AttemptRef = std::shared_ptr<Attempt>;

struct Exploration {
  std::vector<AttemptRef> chosen;  // all defined, the best first
  // The most telling of the launches that were not defined, by kind.
  AttemptRef undefined, undecided, unsupported, tooLarge, outOfRoom;
};

class Explorer {
 public:
  explicit Explorer(const SearchSpace& space)
      : space_(space),
        random_(space.request.seed),
        mutator_(space, random_),
        reached_(space.prepared.blocks) {}

  Exploration findBestLaunch();
  // The best launch, then others that reach new blocks or have other data.
  Exploration findLaunches();

 private:
  struct Opening {
    uint32_t block;  // reached, with a successor that is not; as in Execution::reachedBlocks
    Flow condition;
  };

  // Null if the same launch has been tried.
  AttemptRef tryGuess(Guess guess, uint64_t stepBudget);
  AttemptRef tryFrom(const AttemptRef& parent, Guess guess);
  void remember(const AttemptRef& attempt);
  void rememberRefusal(const AttemptRef& attempt);
  bool isGood() const;
  bool mayGoOn(uint64_t steps, size_t attempts) const;

  void tryFirstGuesses();
  void improveBest();
  void followUp(AttemptRef attempt, unsigned repairs);
  void extendCoverage();
  std::vector<Opening> openings() const;
  void chooseForCoverage();
  void chooseOtherData();

  const SearchSpace& space_;
  Random random_;
  Mutator mutator_;
  std::vector<Setup> tried_;
  size_t guesses_ = 0;
  uint64_t steps_ = 0;

  AttemptRef best_;                   // of the defined ones
  std::vector<AttemptRef> refused_;   // the most promising, the best first
  std::vector<AttemptRef> covering_;  // defined ones that reached a new block, or were the best
  std::vector<bool> reached_;         // by any of those
  Exploration result_;
};

}  // namespace clv::search
