// What changed in the figures of one device between two runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runner/report/noise.h"
#include "runner/store/run.h"

namespace clv::report {

struct SpeedChange {
  enum class Kind : uint8_t { Slower, Faster, NotCompared };
  Kind kind;
  std::string id, text;
};

struct SpeedFindings {
  std::vector<SpeedChange> changes;
  std::vector<std::string> totals;  // lines; none if no benchmark has two figures
};

class SpeedDiff {
 public:
  void add(const std::string& id, const Timing& before, const Timing& after);
  // Each benchmark's noise depends on all the others.
  SpeedFindings findings() const;

 private:
  std::vector<FigurePair> pairs_;
  std::vector<SpeedChange> declined_;
};

// What but the driver may explain a change of speed, in a sentence, or nothing.
std::string warningAboutHardware(const store::Run& earlier, size_t earlierDevice, const store::Run& later,
                                 size_t laterDevice);

}  // namespace clv::report
