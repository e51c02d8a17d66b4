// Which few launches of a kernel to keep, so that they differ as much as they can.
//
// The first ones fill the places. A later one replaces a kept one if that gives the set a launch whose memory
// is not all zeros, or else more variety in the fields of Traits, in their order.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "reference/plan/recorded_launch.h"

namespace clv::record {

// Hashes of the ways in which launches differ, the most telling first.
struct Traits {
  size_t aliasing = 0;  // which arguments share memory, or are null or a sub-buffer
  size_t sizes = 0;     // of the range and the memory
  size_t values = 0;    // of the other arguments
  bool isBlank = false;
};

Traits traitsOf(const RecordedLaunch& recorded, bool isBlank);

// The index of the kept launch that the candidate should replace, `kept.size()` if there is room for it, or
// nothing if it would add no variety.
std::optional<size_t> placeAmong(const std::vector<Traits>& kept, const Traits& candidate, size_t room);

}  // namespace clv::record
