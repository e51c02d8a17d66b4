// The inputs of a sweep, each with an index, and how they are dealt to launches and lanes.
#pragma once

#include <cstdint>
#include <vector>

#include "runner/tools/sweep/subject.h"

namespace clv::sweep {

class Inputs {
 public:
  // With `samples` at 0, all the inputs of a half or float function of one argument, or else a default
  // number.
  Inputs(const Subject& subject, uint64_t seed, uint64_t samples);

  uint64_t count() const { return count_; }
  // Then an input's index is its bits.
  bool areExhaustive() const { return areExhaustive_; }
  bool areAllFloats() const { return areExhaustive_ && count_ == uint64_t{1} << 32; }
  Arguments at(uint64_t index) const;

 private:
  std::vector<Scalar> types_;
  uint64_t seed_, count_;
  bool areExhaustive_ = false;
  std::vector<builtins::InputRow> hard_;
};

// Inputs with consecutive indices, which one lane takes in one launch.
struct Strip {
  uint64_t first = 0;
  uint64_t count = 0;  // of those that are to be checked; the others fill the launch
};

class Chunks {
 public:
  // A launch has at most `mostValues`, which is a power of two.
  Chunks(const Inputs& inputs, unsigned width, uint64_t mostValues);

  uint64_t workItems() const { return length_; }
  uint64_t batches() const { return (strips_ + width_ - 1) / width_; }
  Strip stripOf(uint64_t batch, unsigned lane) const;
  uint64_t batchOf(uint64_t input) const;

 private:
  uint64_t inputs_;
  unsigned width_;
  uint64_t length_, strips_;
  uint64_t stride_ = 1;
};

}  // namespace clv::sweep
