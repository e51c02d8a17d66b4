#include "runner/launch/coverage.h"

#include <algorithm>

namespace clv::launch {

void Coverage::add(const machine::PreparedKernel& kernel, const std::vector<bool>& reached) {
  for (const uint32_t index : kernel.reachable) {
    const machine::PreparedFunction& function = kernel.functions[index];
    for (size_t block = 0; block < function.code->blocks.size(); ++block) {
      if (function.code->blocks[block].countsForCoverage)
        blocks_[{index, block}] |= reached[function.firstBlock + block];
    }
  }
}

void Coverage::add(const Coverage& other) {
  for (const auto& [block, reached] : other.blocks_) blocks_[block] |= reached;
}

double Coverage::share() const {
  const auto covered =
      std::count_if(blocks_.begin(), blocks_.end(), [](const auto& block) { return block.second; });
  return blocks_.empty() ? 1 : static_cast<double>(covered) / static_cast<double>(blocks_.size());
}

}  // namespace clv::launch
