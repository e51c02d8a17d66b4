// Finding one's way among the scalars of an argument.
#pragma once

#include <cstdint>
#include <optional>

#include "reference/numeric/image_description.h"
#include "reference/program/signature.h"

namespace clv::ir {

uint64_t scalarCount(const Layout& layout);

// `offset` is within one element.
size_t firstFieldEndingAfter(const Layout& layout, uint64_t offset);
// Null for padding.
const Field* fieldAt(const Layout& layout, uint64_t offset);

// Scalars are numbered in field order, on through consecutive elements.
std::optional<uint64_t> scalarIndexAt(const Layout& layout, uint64_t offset);
Scalar typeOfScalar(const Layout& layout, uint64_t index);

Layout texelLayout(const ImageFormat& format);

}  // namespace clv::ir
