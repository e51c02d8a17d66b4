// How far two figures of one benchmark may lie apart by chance: the drift of a whole run, times a factor from
// the benchmark's own spreads or from the scatter of all the others.
#pragma once

#include <string>
#include <vector>

#include "runner/model/outcome.h"

namespace clv::report {

// One benchmark in two runs.
struct FigurePair {
  std::string id;
  Timing before, after;

  double slowdown() const { return before.rate() / after.rate(); }
};

class Noise {
 public:
  // From all the pairs of one device.
  explicit Noise(const std::vector<FigurePair>& pairs);

  // By which either rate may exceed the other.
  double factorFor(const FigurePair& pair) const;
  // Whether the runs show more noise than a quiet benchmark is allowed, so that one may be flagged by chance.
  bool isHeavy() const;

 private:
  double shared_ = 1;  // the factor that the runs as a whole show
};

}  // namespace clv::report
