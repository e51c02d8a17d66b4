// What a hunt tries: numbered units, each of which depends only on the seed and its number.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runner/dataset/unit.h"
#include "runner/oracle/oracle.h"

namespace clv::hunt {

// Any thread may ask for any unit.
class Quarry {
 public:
  virtual ~Quarry() = default;
  virtual dataset::WorkUnit unit(uint64_t number, oracle::Oracle& oracle) = 0;
};

// Chooses the inputs of a unit.
uint64_t seedOfUnit(uint64_t seed, uint64_t number);

std::unique_ptr<Quarry> generatedKernels(uint64_t seed);
// The units of `originals` in turn, over and over, each time with other options and launches. unit() throws
// std::runtime_error if there is none.
std::unique_ptr<Quarry> variationsOf(dataset::UnitSource& originals, uint64_t seed);

// Keeps each of the kernel's own launches, and adds one that fills in what it leaves open. `parameters` may
// be empty if they are not known.
struct KernelFacts {
  std::vector<ir::Parameter> parameters;
  unsigned dimensions = 1;
  bool hasFixedGroups = false;
};
std::vector<launch::LaunchPin> variedLaunches(const std::vector<launch::LaunchPin>& own,
                                              const KernelFacts& kernel, uint64_t seed);

}  // namespace clv::hunt
