// What a buffer or image argument refers to: a memory object, a part of one, or nothing.
#pragma once

#include <compare>
#include <cstdint>

namespace clv {

// Arguments with equal views get the same cl_mem.
struct View {
  static constexpr uint32_t kNoObject = ~uint32_t{0};
  static constexpr uint64_t kWhole = ~uint64_t{0};

  uint32_t object = 0;  // an index into the memory of a trial or an invocation
  uint64_t offset = 0;
  uint64_t size = kWhole;  // any other makes it a sub-buffer, even one that covers its object

  static constexpr View whole(uint64_t object) { return {static_cast<uint32_t>(object)}; }
  static constexpr View null() { return {kNoObject}; }

  constexpr bool isNull() const { return object == kNoObject; }
  constexpr bool isSubBuffer() const { return offset != 0 || size != kWhole; }
  constexpr bool isWhole() const { return !isNull() && !isSubBuffer(); }
  constexpr bool overlaps(const View& other) const {
    if (isNull() || object != other.object) return false;
    return offset < other.offset ? other.offset - offset < size : offset - other.offset < other.size;
  }

  friend constexpr auto operator<=>(const View&, const View&) = default;
};

}  // namespace clv
