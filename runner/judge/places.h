// Naming what lies at an offset of a buffer or an image, and what is allowed there.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/plan/plan.h"

namespace clv::judge {

// One scalar, or one byte of padding.
struct Place {
  uint64_t offset = 0;
  Scalar type = Scalar::U8;
  std::string name;  // such as `out[3].position.s1` or `picture(4, 2).s0`
};

// The place that holds the byte at `offset`.
Place placeAt(const MemoryObject& object, const AllowedMemory& allowed, uint64_t offset);

// The bits of the scalar of `type` at `offset`.
uint64_t bitsAt(const Bytes& bytes, uint64_t offset, Scalar type);

// For each object that the trial writes, a heading and its first `valuesEach` allowed values; then its text.
std::vector<std::string> describeAllowed(const PlannedTrial& planned, size_t valuesEach);

}  // namespace clv::judge
