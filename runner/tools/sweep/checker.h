// Checks the results of a float function over consecutive inputs. It counts just what the scalar reference
// would, but asks it about few of them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runner/tools/sweep/counts.h"
#include "runner/tools/sweep/estimator.h"

namespace clv::sweep {

// For one thread. What it is given must outlive it.
class Checker {
 public:
  Checker(const Subject& subject, size_t output, Counts& counts, const Simd& simd = availableSimd().front());

  // `values` are the results for the block's inputs.
  void check(const Block& block, const uint32_t* values);

  // How many values the scalar reference has judged.
  uint64_t judgements() const { return judgements_; }

 private:
  struct Results : Block {
    const uint32_t* values = nullptr;

    std::span<const uint32_t> all() const { return {values, count}; }
  };
  using Places = std::span<const uint32_t>;  // in a block, rising
  struct Remembered {
    uint64_t key = 0;
    std::optional<Assessment> finding;
  };

  void checkInParts(const Results& results);
  bool isMonotonic(const Block& block) const;
  bool followsArgument(const Block& block) const;
  bool hasFlushableInputs(const Block& block) const;

  // These say whether they could count the whole block.
  bool countUnjudged(const Results& results, bool& isMixed);
  bool countSteady(const Results& results);
  bool countProgression(const Results& results);
  bool countByScreen(const Results& results);

  ScreenRules rulesFor(const Block& block, const Approximation& approximation) const;
  void countScreened(const Screened& screened, size_t count);
  void findExamples(const Results& results, uint32_t place, uint32_t count);

  void settleDoubts(const Results& results);
  void settleRunsAmongDoubts(const Results& results, uint32_t step);
  void settleRun(const Results& results, Places run);
  void settleBetween(const Results& results, Places run, const Assessment& first, const Assessment& last);

  Observation sightingAt(const Results& results, uint32_t place) const;
  Assessment judge(const Results& results, uint32_t place);
  Assessment count(const Results& results, uint32_t place);

  const Subject& subject_;
  size_t output_;
  const Output& declared_;
  Counts& counts_;
  const Simd& simd_;
  Curve curve_;
  std::optional<Estimator> estimator_;  // if the function is declared lane by lane

  double errorReached_ = 0;  // by a value that is counted, or is among the doubts
  std::vector<uint32_t> doubts_;
  std::vector<Remembered> byPhase_;
  uint64_t judgements_ = 0;
};

}  // namespace clv::sweep
