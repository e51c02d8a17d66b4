#include "runner/launch/outputs.h"

#include "runner/launch/layouts.h"

namespace clv::launch {

void forEachOutput(machine::Object& object, const ir::Layout& layout,
                   const std::function<void(const Output&)>& visit) {
  if (!object.written || !object.comesFromHost()) return;
  object.storage.forEachWritten([&](uint64_t offset, const machine::Piece& piece) {
    Output output{offset, unsignedOfBits(piece.bytes * 8), piece.lane};
    if (piece.lane.kind == Kind::Pointer) output.allowed = Lane::unknown(Cause::Address);
    const std::optional<ScalarPlace> place = scalarAtOffset(layout, offset);
    if (place && place->type != Scalar::Bool && bytesOf(place->type) == piece.bytes)
      output.type = place->type;
    if (piece.lane.kind == Kind::Floats && piece.bytes > 1)
      output.type = piece.bytes == 2 ? Scalar::F16 : piece.bytes == 4 ? Scalar::F32 : Scalar::F64;
    if (place && !(piece.lane.isVoid() && piece.lane.cause == Cause::Padding)) {
      // Bytes stand in for other types so often that counting each one would flatter what is exact.
      output.values = piece.bytes / static_cast<double>(std::max(bytesOf(place->type), piece.bytes));
    }
    visit(output);
  });
}

}  // namespace clv::launch
