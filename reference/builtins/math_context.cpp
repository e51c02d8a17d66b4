#include "reference/builtins/math_context.h"

namespace clv::builtins::math {

FloatSet Context::valuesOf(const Lane& lane, Operand operand) const {
  FloatSet values = floatsOf(format, lane);
  if (operand == Operand::Contractible && (lane.flags & Lane::kProduct) != 0) {
    // The unrounded product lies between the neighbours of the rounded one.
    const FloatSet rounded = values;
    if (rounded.hasInterval()) {
      values.add(neighbour(format, rounded.lo, -kInfinity));
      values.add(neighbour(format, rounded.hi, kInfinity));
    }
    if (rounded.positiveZero) values.add(leastSubnormal(format));
    if (rounded.negativeZero) values.add(-leastSubnormal(format));
  }
  if ((support.mayFlush && hasSubnormal(format, values)) ||
      (mode.noSignedZeros && (values.positiveZero || values.negativeZero))) {
    values.positiveZero = values.negativeZero = true;
  }
  return values;
}

Lane Context::resultOf(FloatSet allowed, bool withinBound) const {
  if (const std::optional<Lane> lane = ruledOut(allowed)) return *lane;
  if (mode.noSignedZeros && (allowed.positiveZero || allowed.negativeZero))
    allowed.positiveZero = allowed.negativeZero = true;
  Lane lane = laneOf(format, allowed);
  if (withinBound && lane.kind == Kind::Floats) lane.flags |= Lane::kWithinBound;
  return lane;
}

std::optional<Lane> inherited(std::span<const Lane* const> operands) {
  std::optional<Lane> result;
  for (const Lane* lane : operands) {
    if (isOpaque(*lane)) result = opaqueResult(result.value_or(*lane), *lane);
  }
  return result;
}

}  // namespace clv::builtins::math
