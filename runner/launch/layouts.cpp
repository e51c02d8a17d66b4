#include "runner/launch/layouts.h"

namespace clv::launch {

uint64_t scalarCount(const ir::Layout& layout) {
  uint64_t count = 0;
  for (const ir::Field& field : layout.fields) count += field.count;
  return count;
}

std::optional<ScalarPlace> scalarAtOffset(const ir::Layout& layout, uint64_t offset) {
  if (layout.size == 0) return std::nullopt;
  const uint64_t element = offset / layout.size, within = offset % layout.size;
  uint64_t before = 0;
  for (const ir::Field& field : layout.fields) {
    if (within < field.offset) break;
    const uint64_t bytes = bytesOf(field.scalar), position = (within - field.offset) / bytes;
    if (position < field.count) {
      return ScalarPlace{element * scalarCount(layout) + before + position,
                         element * layout.size + field.offset + position * bytes, field.scalar};
    }
    before += field.count;
  }
  return std::nullopt;
}

ScalarPlace scalarAtIndex(const ir::Layout& layout, uint64_t index) {
  const uint64_t perElement = scalarCount(layout);
  uint64_t position = perElement == 0 ? 0 : index % perElement;
  for (const ir::Field& field : layout.fields) {
    if (position < field.count) {
      return {index, index / perElement * layout.size + field.offset + position * bytesOf(field.scalar),
              field.scalar};
    }
    position -= field.count;
  }
  return {};
}

ir::Layout texelLayout(const ImageFormat& format) {
  const Scalar channel = format.scalar();
  return {.typeName = nameOf(ValueType{channel, static_cast<uint8_t>(format.channels())}),
          .size = format.texelBytes(),
          .alignment = bytesOf(channel),
          .fields = {{.scalar = channel, .count = format.channels()}}};
}

}  // namespace clv::launch
