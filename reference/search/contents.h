// The bytes of an argument, as a pure function of the seed, the argument and the offset.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reference/plan/launch_spec.h"
#include "reference/program/signature.h"

namespace clv::search {

class Contents {
 public:
  // Throws std::invalid_argument if `content` has values that the layout's scalars cannot hold. `files` must
  // outlive it.
  Contents(const Content& content, ir::Layout layout, uint64_t seed, size_t argument,
           const DataFiles* files = nullptr);

  const ir::Layout& layout() const { return layout_; }
  uint64_t scalar(uint64_t index, Scalar type) const;
  void fill(uint64_t offset, std::span<uint8_t> bytes) const;

 private:
  struct IntegerRange {
    uint64_t least = 0, span = 0;
  };

  bool fillWithOneType(uint64_t offset, std::span<uint8_t> bytes) const;
  uint64_t offsetOfScalar(uint64_t index) const;
  uint64_t inRange(uint64_t random, Scalar type, bool whole) const;

  Content::Mode mode_;
  double lo_, hi_;
  std::array<IntegerRange, static_cast<size_t>(Scalar::U64) + 1> integerRanges_;  // the same, by type
  ir::Layout layout_;
  uint64_t scalarsPerElement_;
  std::vector<uint64_t> firstScalars_;  // of each field
  uint64_t key_;
  std::map<Scalar, std::vector<uint64_t>> listed_;  // Values and Builtin, by the type that they fill
  std::vector<uint8_t> bytes_;                      // Raw
  std::string_view data_;                           // Data
};

// The value of `type` nearest to `value`.
uint64_t bitsNear(double value, Scalar type);
// Its inverse, but for the rounding of a long.
double numberOf(uint64_t bits, Scalar type);
// A literal that parseLiteral reads back as these very bits.
std::string literalOf(uint64_t bits, Scalar type);

}  // namespace clv::search
