// What an input may hold. docs/datasets.md states these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace clv::source {

constexpr size_t kSourceLimit = 16 << 20;
// One row of JSON, with its escapes and its other fields.
constexpr size_t kJsonRowLimit = 64 << 20;
// The end of an oversized row is sought this far; then the file is given up.
constexpr uint64_t kRowSearchLimit = 256 << 20;
// A compressed file may yield the allowance, and the ratio times its own size.
constexpr uint64_t kExpansionAllowance = 512 << 20, kExpansionRatio = 200;
constexpr uint64_t kMemberLimit = 1'000'000;
constexpr uint64_t kArrowMemoryLimit = uint64_t{4} << 30;

inline std::string mebibytes(uint64_t bytes) { return std::to_string(bytes >> 20) + " MiB"; }

}  // namespace clv::source
