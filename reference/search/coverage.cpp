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
      if (function.code->blocks[block].countsForCoverage) visit(index, reached[function.firstBlock + block]);
    }
  }
}

double shareOfCounted(uint64_t covered, uint64_t counted) {
  return counted == 0 ? 1 : static_cast<double>(covered) / static_cast<double>(counted);
}

}  // namespace

double coverageOf(const machine::PreparedKernel& kernel, const std::vector<bool>& reached) {
  uint64_t counted = 0, covered = 0;
  forEachCountedBlock(kernel, reached, [&](uint32_t /*function*/, bool isReached) {
    ++counted;
    covered += isReached ? 1 : 0;
  });
  return shareOfCounted(covered, counted);
}

void Coverage::add(const SearchSpace& space, const Attempt& attempt) {
  Coverage one;
  forEachCountedBlock(space.prepared, attempt.execution.reachedBlocks,
                      [&](uint32_t function, bool isReached) { one.blocks_[function].push_back(isReached); });
  for (const Operation& operation : space.use.operations)
    one.operations_[operation.function].push_back((attempt.shown[operation.index] & Attempt::kObserved) != 0);
  add(one);
}

void Coverage::add(const Coverage& other) {
  merge(other.blocks_, blocks_);
  merge(other.operations_, operations_);
}

void Coverage::merge(const Marks& from, Marks& into) {
  for (const auto& [function, marks] : from) {
    std::vector<bool>& known = into[function];
    known.resize(marks.size());
    for (size_t i = 0; i < marks.size(); ++i) known[i] = known[i] || marks[i];
  }
}

double Coverage::shareOf(const Marks& marks) {
  uint64_t covered = 0, counted = 0;
  for (const auto& [function, each] : marks) {
    covered += std::ranges::count(each, true);
    counted += each.size();
  }
  return shareOfCounted(covered, counted);
}

}  // namespace clv::search
