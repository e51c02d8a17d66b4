// A pointer as a lane holds it: an object, an offset, and the part of the object that it may reach.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "reference/numeric/lane.h"

namespace clv::ir {

// Object i is Program::variables[i]; the machine numbers its own objects after those.
using ObjectId = uint32_t;

struct Pointer {
  // An offset that left the 32-bit range. No arithmetic brings it back.
  static constexpr int32_t kWild = std::numeric_limits<int32_t>::min();

  int32_t offset = 0;
  // The array or member that the pointer was derived from.
  int32_t begin = 0;
  int32_t end = std::numeric_limits<int32_t>::max();
  // After an index that is a set: also offset + stride, up to offset + alternatives * stride.
  uint16_t stride = 0;
  uint8_t alternatives = 0;
  uint8_t restrictScope = 0;  // the `restrict` parameter that it is based on, if any
};

// The null pointer is the exact lane 0.
inline Lane pointerLane(ObjectId object, const Pointer& pointer) {
  const auto words = std::bit_cast<std::array<uint64_t, 2>>(pointer);
  return {.bits = words[0], .extra = words[1], .origin = object, .kind = Kind::Pointer};
}
inline Pointer pointerOf(const Lane& lane) {
  return std::bit_cast<Pointer>(std::array<uint64_t, 2>{lane.bits, lane.extra});
}
inline ObjectId objectOf(const Lane& lane) { return lane.origin; }

}  // namespace clv::ir
