// The blocks that launches reached, over the functions that their kernels can call.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "reference/machine/prepared_kernel.h"

namespace clv::search {

// Of one launch, cheaply enough for each that the search tries. `reached` is as Execution::reachedBlocks.
double coverageOf(const machine::PreparedKernel& kernel, const std::vector<bool>& reached);

// Of several, which may be of different kernels.
class Coverage {
 public:
  void add(const machine::PreparedKernel& kernel, const std::vector<bool>& reached);
  void add(const Coverage& other);
  double share() const;

 private:
  std::map<std::pair<uint32_t, size_t>, bool> blocks_;  // those that count, by function and index
};

}  // namespace clv::search
