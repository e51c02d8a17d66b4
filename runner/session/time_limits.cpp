#include "runner/session/time_limits.h"

#include <algorithm>

namespace clv::session {
namespace {

// Each of these adds one more --timeout to a limit.
constexpr double kSourceBytesPerTimeout = 50e3, kInstructionsPerTimeout = 10e3, kStepsPerTimeout = 2e6;
// NVIDIA's compiler takes a time that grows with the square of a kernel's math calls, counted by lanes.
constexpr double kSquaredMathLanesPerTimeout = 48 * 48;
constexpr double kMostTimeoutsForSize = 4;

double timeoutsForSize(const PreparedProgram& prepared) {
  return std::max(static_cast<double>(prepared.request.source.size()) / kSourceBytesPerTimeout,
                  static_cast<double>(prepared.reading.instructions) / kInstructionsPerTimeout) +
         static_cast<double>(prepared.reading.squaredMathLanes) / kSquaredMathLanesPerTimeout;
}

}  // namespace

double timeoutsFor(const PreparedProgram& prepared, uint64_t steps) {
  return 1 + std::min(timeoutsForSize(prepared), kMostTimeoutsForSize) +
         static_cast<double>(steps) / kStepsPerTimeout;
}

bool isTooLargeToTime(const PreparedProgram& prepared) {
  return timeoutsForSize(prepared) > kMostTimeoutsForSize;
}

}  // namespace clv::session
