// Compares what a device left behind with what its plan allows. Pure functions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/plan/plan.h"

namespace clv::judge {

struct WrongValue {
  size_t object = 0;  // among those of the trial
  Scalar type = Scalar::U8;
  uint64_t offset = 0;
  Lane allowed;
  bool stray = false;
};

struct Mismatches {
  uint64_t count = 0;
  uint64_t strayWrites = 0;        // those of them where the kernel makes no write
  std::vector<std::string> first;  // a line for each of the first few
  std::vector<WrongValue> values;  // the same, but for what printf got wrong

  // The first, and how many follow.
  std::string summary() const;
};

// `memory` has the objects of the trial after its last launch. `printed` is the device's standard output,
// for a source that uses printf. Throws std::invalid_argument if the sizes are not the trial's.
Mismatches findMismatches(const PlannedTrial& planned, const std::vector<Bytes>& memory,
                          std::optional<std::string_view> printed);

}  // namespace clv::judge
