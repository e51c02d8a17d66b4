// What a hunt tries: numbered batches, each of which depends only on the seed and its number.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runner/model/case.h"
#include "runner/planner/planner.h"
#include "runner/source/case_source.h"

namespace clv::hunt {

// Any thread may ask for any batch.
class Candidates {
 public:
  virtual ~Candidates() = default;
  virtual Batch batch(uint64_t number, planner::Planner& planner) = 0;
};

// Chooses the inputs of a batch.
uint64_t seedOfBatch(uint64_t seed, uint64_t number);

std::unique_ptr<Candidates> generatedKernels(uint64_t seed, std::vector<std::string> options);
// The batches of `originals` in turn, over and over, each time with other options and launches. batch()
// throws std::runtime_error if there is none.
std::unique_ptr<Candidates> variationsOf(source::CaseSource& originals, uint64_t seed);

// Keeps each of the kernel's own launches, and adds one that fills in what it leaves open. `parameters` may
// be empty if they are not known.
struct KernelFacts {
  std::vector<ir::Parameter> parameters;
  unsigned dimensions = 1;
  bool hasFixedGroups = false;
};
std::vector<LaunchSpec> variedLaunches(const std::vector<LaunchSpec>& own, const KernelFacts& kernel,
                                       uint64_t seed);

}  // namespace clv::hunt
