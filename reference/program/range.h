// The index space of one launch.
#pragma once

#include <array>
#include <cstdint>

namespace clv {

struct NDRange {
  unsigned dimensions = 1;
  std::array<uint64_t, 3> global{1, 1, 1};
  std::array<uint64_t, 3> local{1, 1, 1};
  std::array<uint64_t, 3> offset{0, 0, 0};

  constexpr uint64_t workItems() const { return global[0] * global[1] * global[2]; }
  constexpr uint64_t groupSize() const { return local[0] * local[1] * local[2]; }
  constexpr uint64_t groups(unsigned dimension) const {
    return (global[dimension] + local[dimension] - 1) / local[dimension];
  }
  constexpr uint64_t groupCount() const { return groups(0) * groups(1) * groups(2); }
  friend constexpr auto operator<=>(const NDRange&, const NDRange&) = default;
};

}  // namespace clv
