// A pointer as a lane holds it: an object, an offset, and the part of the object that it may reach.
#pragma once

#include <cstdint>
#include <limits>

#include "reference/numeric/lane.h"

namespace clv::ir {

// Object i is Program::variables[i]; the machine numbers its own objects after those.
using ObjectId = uint32_t;

struct Pointer {
  // No arithmetic brings these offsets back. The first has left its object, and the second needs one of 2
  // GiB.
  static constexpr int32_t kWild = std::numeric_limits<int32_t>::min();
  static constexpr int32_t kFar = std::numeric_limits<int32_t>::max();
  // The restrictScope of a join of pointers that are based on different ones.
  static constexpr uint8_t kEitherScope = std::numeric_limits<uint8_t>::max();

  int32_t offset = 0;
  // The array or member that the pointer was derived from.
  int32_t begin = 0;
  int32_t end = std::numeric_limits<int32_t>::max();
  // After an index that is a set: also offset + stride, up to offset + alternatives * stride.
  uint16_t stride = 0;
  uint8_t alternatives = 0;
  uint8_t restrictScope = 0;  // the `restrict` pointer that it is based on, if any
  uint8_t life = 0;           // which of a variable's lives it points to, wrapping
};

// The null pointer is the exact lane 0. Shifts keep the fields in registers, which a cast of the bytes does
// not.
inline Lane pointerLane(ObjectId object, const Pointer& pointer) {
  const auto word = [](int32_t field) { return uint64_t{static_cast<uint32_t>(field)}; };
  return Lane::pointer(object,
                       {.low = word(pointer.offset) | word(pointer.begin) << 32,
                        .high = word(pointer.end) | uint64_t{pointer.stride} << 32 |
                                uint64_t{pointer.alternatives} << 48 | uint64_t{pointer.restrictScope} << 56,
                        .life = pointer.life});
}
inline Pointer pointerOf(const Lane& lane) {
  const auto [low, high, life] = lane.packedPointer();
  return {.offset = static_cast<int32_t>(low),
          .begin = static_cast<int32_t>(low >> 32),
          .end = static_cast<int32_t>(high),
          .stride = static_cast<uint16_t>(high >> 32),
          .alternatives = static_cast<uint8_t>(high >> 48),
          .restrictScope = static_cast<uint8_t>(high >> 56),
          .life = life};
}
// A pointer's Lane::bits hold just its offset and its `begin`, which these read without their sign.
constexpr uint64_t offsetIn(uint64_t bits) { return bits & UINT32_MAX; }
constexpr uint64_t beginIn(uint64_t bits) { return bits >> 32; }
constexpr uint64_t withOffset(uint64_t bits, uint64_t offset) {
  return bits >> 32 << 32 | (offset & UINT32_MAX);
}
inline ObjectId objectOf(const Lane& lane) { return lane.origin; }

}  // namespace clv::ir
