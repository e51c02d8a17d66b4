// The results of devices that are right or wrong in each way that takes another path through the checker.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runner/tools/sweep/estimator.h"

namespace clv::sweep {

enum class Habit : uint8_t { Rounds, Flushes, AtBound, Wobbles, Slips, Idles, GivesZero, GivesNans, Babbles };
constexpr std::array<std::string_view, 9> kHabitNames{"rounds",     "flushes",    "is at the bound",
                                                      "wobbles",    "slips",      "idles",
                                                      "gives zero", "gives NaNs", "babbles"};

// The nearest floats to the host's estimates.
std::vector<uint32_t> roundedResults(const Subject& subject, size_t output, const Block& block);
std::vector<uint32_t> resultsOf(Habit habit, const Output& output, const Block& block,
                                std::vector<uint32_t> rounded);

}  // namespace clv::sweep
