#include "reference/search/coverage.h"

#include <algorithm>

namespace clv::search {
namespace {

template <class Visit>
void forEachCountedBlock(const machine::PreparedKernel& kernel, const std::vector<bool>& reached,
                         Visit visit) {
  for (const uint32_t index : kernel.reachable) {
    const machine::PreparedFunction& function = kernel.functions[index];
    for (size_t block = 0; block < function.code->blocks.size(); ++block) {
      if (function.code->blocks[block].countsForCoverage)
        visit(index, block, reached[function.firstBlock + block]);
    }
  }
}

double shareOfBlocks(uint64_t covered, uint64_t counted) {
  return counted == 0 ? 1 : static_cast<double>(covered) / static_cast<double>(counted);
}

}  // namespace

double coverageOf(const machine::PreparedKernel& kernel, const std::vector<bool>& reached) {
  uint64_t counted = 0, covered = 0;
  forEachCountedBlock(kernel, reached, [&](uint32_t /*function*/, size_t /*block*/, bool isReached) {
    ++counted;
    covered += isReached ? 1 : 0;
  });
  return shareOfBlocks(covered, counted);
}

void Coverage::add(const machine::PreparedKernel& kernel, const std::vector<bool>& reached) {
  forEachCountedBlock(kernel, reached, [&](uint32_t function, size_t block, bool isReached) {
    blocks_[{function, block}] |= isReached;
  });
}

void Coverage::add(const Coverage& other) {
  for (const auto& [block, reached] : other.blocks_) blocks_[block] |= reached;
}

double Coverage::share() const {
  const auto covered =
      std::count_if(blocks_.begin(), blocks_.end(), [](const auto& block) { return block.second; });
  return shareOfBlocks(covered, blocks_.size());
}

}  // namespace clv::search
