// The smallest case so far, and the rule by which another takes its place.
//
// The reference must find a candidate as valid and defined as the original. The driver must then go wrong in
// the same way: the same kind of wrong value in the same argument, the same signal or error, or a hang in the
// same phase. A result that fails its confirmation sends the search back to an earlier best.
#pragma once

#include <functional>
#include <unordered_set>

#include "runner/tools/repro/tester.h"

namespace clv::repro {

struct Effort {
  uint64_t candidates = 0;  // that the reference saw
  uint64_t builds = 0;      // those of them that the driver saw too
  uint64_t kept = 0;
};

class Reducer {
 public:
  Reducer(Tester& tester, Evidence original, std::function<void(const Evidence&)> onProgress);

  Tester& tester() { return tester_; }
  const Evidence& best() const { return best_; }
  const Effort& effort() const { return effort_; }

  // Keeps the candidate if the reference finds it as sound as the best, and the driver shows the same fault.
  // One that it has seen before is refused at once.
  bool attempt(Case candidate);
  // The same judgement, without keeping it.
  std::optional<Evidence> weigh(Case candidate, Thoroughness thoroughness);
  // The same launch, with its contents as lists of values.
  void spellOut();
  // From now on each candidate is laid out first, unless the fault hangs on the layout.
  void keepTidy();

  // A driver that damages its own memory shows one fault in several ways. This learns them from the original.
  void learnSymptoms();
  // Whether the best shows the fault every time, alone in a fresh worker.
  bool confirm();
  // Goes back to an earlier best, and is slower to keep another. False if the best is the original.
  bool retreat();

 private:
  bool isAsSound(const Evidence& candidate) const;
  bool showsFault(Evidence& evidence, Thoroughness thoroughness);
  bool hangs() const { return symptoms_.front().verdict == Verdict::Timeout; }
  std::string laidOut(const std::string& source);
  void remember();

  Tester& tester_;
  std::function<void(const Evidence&)> onProgress_;
  std::vector<Outcome> symptoms_;  // of the original
  Evidence best_;
  std::vector<Evidence> earlier_;  // the original first; thinned out as it grows
  size_t stepsBack_ = 1;
  std::unordered_set<size_t> tried_;
  bool tidy_ = false, wary_ = false;
  Effort effort_;
};

}  // namespace clv::repro
