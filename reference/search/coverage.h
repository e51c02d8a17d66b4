// The blocks that launches reached, over the functions that their kernels can call.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "reference/search/attempt.h"

namespace clv::search {

// Of one launch, cheaply enough for each that the search tries. `reached` is as Execution::reachedBlocks.
double coverageOf(const machine::PreparedKernel& kernel, const std::vector<bool>& reached);

// Of several, which may be of different kernels. It also has the operations that they observed.
class Coverage {
 public:
  void add(const SearchSpace& space, const Attempt& attempt);
  void add(const Coverage& other);
  double ofBlocks() const { return shareOf(blocks_); }
  double ofOperations() const { return shareOf(operations_); }

 private:
  // By function, with one for each block or operation that counts.
  using Marks = std::map<uint32_t, std::vector<bool>>;

  static void merge(const Marks& from, Marks& into);
  static double shareOf(const Marks& marks);

  Marks blocks_, operations_;
};

}  // namespace clv::search
