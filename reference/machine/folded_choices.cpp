#include "reference/machine/folded_choices.h"

#include <optional>
#include <vector>

#include "reference/builtins/passed_floats.h"
#include "reference/machine/outputs.h"
#include "reference/numeric/float_operand.h"

namespace clv::machine {
namespace {

std::optional<Lane> asResultOfOperation(const Output& output, const FloatMode& mode) {
  if (!isFloat(output.type) || (!output.allowed.isExact() && output.allowed.kind != Kind::Floats))
    return std::nullopt;
  const Format format = formatOf(output.type);
  const FloatSet chosen = floatsOf(format, output.allowed);
  FloatSet set = mode.of(format).mayFlush ? builtins::orFlushed(format, chosen) : chosen;
  if (mode.noSignedZeros) freeZeroSigns(mode, set);
  // Only where zeros have no sign can `x < 0 ? -x : x` be a magnitude, which clears the sign of a NaN too.
  const bool freesNan = mode.noSignedZeros && chosen.nan && output.allowed.isExact();
  if (set == chosen && !freesNan) return std::nullopt;
  Lane lane = laneOf(format, set);
  lane.flags |= output.allowed.flags & Lane::kWithinBound;
  return lane;
}

}  // namespace

void allowFoldedChoices(const PreparedKernel& kernel, Object& object, const ir::Layout& element) {
  const FloatMode& mode = kernel.program.floats;
  const bool isStrict = !mode.noSignedZeros && !mode.f16.mayFlush && !mode.f32.mayFlush && !mode.f64.mayFlush;
  if (isStrict || !kernel.comparesFloats) return;
  std::vector<Output> wider;
  forEachOutput(object, element, [&](const Output& output) {
    if (const std::optional<Lane> lane = asResultOfOperation(output, mode))
      wider.push_back({output.offset, output.type, *lane});
  });
  for (const Output& output : wider)
    object.storage.store(output.offset, bytesOf(output.type), output.allowed);
}

}  // namespace clv::machine
