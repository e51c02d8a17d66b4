// A trial's data and its allowed results, in terms that a small program can hold and test.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/plan/plan.h"

namespace clv::repro {

struct BitRange {
  uint64_t lo = 0, hi = 0;

  friend auto operator<=>(const BitRange&, const BitRange&) = default;
};

// The bit patterns that the lane allows, in ascending and disjoint ranges.
std::vector<BitRange> allowedBits(const Lane& lane, Scalar type);

struct WrittenValue {
  uint64_t offset = 0;
  Scalar type = Scalar::U8;
  Lane allowed;
};

// All that the kernel writes to an object, by offset.
std::vector<WrittenValue> writtenValues(const MemoryObject& object, const AllowedMemory& allowed);

// Bytes as scalars of one type: the layout's own where decimal literals can give its very bits.
struct Scalars {
  Scalar type = Scalar::U8;
  std::vector<uint64_t> pattern;  // to be repeated
  uint64_t count = 0;
  bool standsForOthers = false;  // the bits of floats, or the words of a struct

  Scalars(const Bytes& bytes, const ir::Layout& layout);
  // "-7", "0x7fc00001", "1.5", "-0.0", "nan", "-inf".
  std::string literalAt(size_t index) const;
};

// As the API's constants and piglit spell them, without the prefix: "RGBA", "UNORM_INT8", "CLAMP_TO_EDGE".
std::vector<std::string> namesOf(ImageFormat format);
std::string addressingOf(uint64_t samplerBits);
std::string filterOf(uint64_t samplerBits);

// Items between separators, in lines of at most about 100 characters.
std::string wrapped(const std::vector<std::string>& items, const std::string& separator,
                    const std::string& lineBreak);

}  // namespace clv::repro
