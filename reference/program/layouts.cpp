#include "reference/program/layouts.h"

#include <algorithm>

namespace clv::ir {

uint64_t scalarCount(const Layout& layout) {
  uint64_t count = 0;
  for (const Field& field : layout.fields) count += field.count;
  return count;
}

size_t firstFieldEndingAfter(const Layout& layout, uint64_t offset) {
  const auto endsEarlier = [&](const Field& field) {
    return field.offset + field.count * bytesOf(field.scalar) <= offset;
  };
  return std::partition_point(layout.fields.begin(), layout.fields.end(), endsEarlier) -
         layout.fields.begin();
}

const Field* fieldAt(const Layout& layout, uint64_t offset) {
  if (layout.size == 0) return nullptr;
  const size_t index = firstFieldEndingAfter(layout, offset % layout.size);
  return index < layout.fields.size() && layout.fields[index].offset <= offset % layout.size
             ? &layout.fields[index]
             : nullptr;
}

std::optional<uint64_t> scalarIndexAt(const Layout& layout, uint64_t offset) {
  const Field* found = fieldAt(layout, offset);
  if (found == nullptr) return std::nullopt;
  uint64_t index = (offset % layout.size - found->offset) / bytesOf(found->scalar);
  for (const Field* field = layout.fields.data(); field != found; ++field) index += field->count;
  return offset < layout.size ? index : index + offset / layout.size * scalarCount(layout);
}

Scalar typeOfScalar(const Layout& layout, uint64_t index) {
  for (uint64_t position = index % std::max<uint64_t>(1, scalarCount(layout));
       const Field& field : layout.fields) {
    if (position < field.count) return field.scalar;
    position -= field.count;
  }
  return Scalar::U8;
}

Layout texelLayout(const ImageFormat& format) {
  const Scalar channel = format.scalar();
  return {.typeName = nameOf(ValueType{channel, static_cast<uint8_t>(format.channels())}),
          .size = format.texelBytes(),
          .alignment = bytesOf(channel),
          .fields = {{.scalar = channel, .count = format.channels()}}};
}

}  // namespace clv::ir
