// The source of a kernel that calls one operation over and over, each call on the last one's result.
#pragma once

#include <cstdint>
#include <string>

#include "runner/tools/bench/operations.h"

namespace clv::bench {

constexpr const char* kChainKernel = "chain";

struct ChainShape {
  uint64_t group = 1;
  unsigned chains = 1;         // in one work-item, which do not depend on each other
  unsigned stepsPerRound = 1;  // of each
};

// It has two launches. The first is one work-group, and its results are the same for every even count of
// rounds. The second has many more inputs, and its results show errors of rounding.
std::string chainSource(const Operation& operation, ChainShape shape);

}  // namespace clv::bench
