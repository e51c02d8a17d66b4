// What some launches show between them: the blocks reached, the operations observed, and their facets.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "reference/search/attempt.h"

namespace clv::search {

struct Showing {
  explicit Showing(const machine::PreparedKernel& kernel)
      : blocks(kernel.blocks), shown(kernel.instructions) {}

  void add(const Attempt& attempt) {
    for (size_t i = 0; i < blocks.size(); ++i) blocks[i] = blocks[i] || attempt.execution.reachedBlocks[i];
    for (size_t i = 0; i < shown.size(); ++i) shown[i] |= attempt.shown[i];
  }

  size_t newBlocksIn(const Attempt& attempt) const {
    size_t count = 0;
    for (size_t i = 0; i < blocks.size(); ++i)
      count += attempt.execution.reachedBlocks[i] && !blocks[i] ? 1 : 0;
    return count;
  }

  // For a defined attempt. A block or an operation counts for more than a facet.
  size_t newsIn(const Attempt& attempt) const {
    size_t news = 4 * newBlocksIn(attempt);
    for (size_t i = 0; i < shown.size(); ++i) {
      const auto added = static_cast<uint8_t>(attempt.shown[i] & ~shown[i]);
      if (added != 0) news += std::popcount(added) + ((added & Attempt::kObserved) != 0 ? 3 : 0);
    }
    return news;
  }

  std::vector<bool> blocks;    // as Execution::reachedBlocks
  std::vector<uint8_t> shown;  // as Attempt::shown
};

}  // namespace clv::search
