#include "reference/machine/outputs.h"

#include "reference/numeric/regrouping.h"
#include "reference/program/layouts.h"

namespace clv::machine {

void forEachOutput(Object& object, const ir::Layout& layout,
                   const std::function<void(const Output&)>& visit) {
  if (!object.written || !object.comesFromHost()) return;
  object.storage.forEachWritten([&](uint64_t offset, const Piece& piece) {
    Output output{offset, unsignedOfBits(piece.bytes * 8), piece.lane};
    if (piece.lane.kind == Kind::Pointer) output.allowed = Lane::unknown(Cause::Address);
    const ir::Field* field = fieldAt(layout, offset);
    const unsigned fieldBytes = field != nullptr ? bytesOf(field->scalar) : piece.bytes;
    if (field != nullptr && field->scalar != Scalar::Bool && fieldBytes == piece.bytes)
      output.type = field->scalar;
    if (piece.lane.kind == Kind::Floats && piece.bytes > 1) output.type = floatOfBits(piece.bytes * 8);
    if (piece.lane.flags & Lane::kRegroupable)
      output.allowed = withoutTerms(formatOf(output.type), piece.lane);
    const bool isPadding = piece.lane.isVoid() && piece.lane.cause == Cause::Padding;
    output.values = isPadding ? 0 : std::min(1.0, piece.bytes / static_cast<double>(fieldBytes));
    visit(output);
  });
}

}  // namespace clv::machine
