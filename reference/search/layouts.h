// Finding one's way among the scalars of an argument.
#pragma once

#include <cstdint>
#include <optional>

#include "reference/numeric/image_description.h"
#include "reference/program/signature.h"

namespace clv::search {

uint64_t scalarCount(const ir::Layout& layout);

// `offset` is within one element.
size_t firstFieldEndingAfter(const ir::Layout& layout, uint64_t offset);
// Null for padding.
const ir::Field* fieldAt(const ir::Layout& layout, uint64_t offset);

// Scalars are numbered in field order, on through consecutive elements.
std::optional<uint64_t> scalarIndexAt(const ir::Layout& layout, uint64_t offset);
Scalar typeOfScalar(const ir::Layout& layout, uint64_t index);

ir::Layout texelLayout(const ImageFormat& format);

}  // namespace clv::search
