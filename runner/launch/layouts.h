// Finding one's way among the scalars of an argument.
#pragma once

#include <cstdint>
#include <optional>

#include "reference/numeric/image_description.h"
#include "reference/program/signature.h"

namespace clv::launch {

uint64_t scalarCount(const ir::Layout& layout);

// Scalars are numbered in field order, on through consecutive elements.
struct ScalarPlace {
  uint64_t index = 0;
  uint64_t offset = 0;
  Scalar type = Scalar::U8;
};
// Nothing for padding.
std::optional<ScalarPlace> scalarAtOffset(const ir::Layout& layout, uint64_t offset);
ScalarPlace scalarAtIndex(const ir::Layout& layout, uint64_t index);

ir::Layout texelLayout(const ImageFormat& format);

}  // namespace clv::launch
