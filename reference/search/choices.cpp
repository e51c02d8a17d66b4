#include "reference/search/choices.h"

#include <algorithm>

#include "reference/builtins/passed_floats.h"
#include "reference/numeric/float_operand.h"
#include "reference/search/outputs.h"

namespace clv::search {
namespace {

bool comparesFloats(const machine::PreparedKernel& kernel) {
  return std::any_of(kernel.reachable.begin(), kernel.reachable.end(), [&](uint32_t function) {
    const std::vector<ir::Instruction>& code = kernel.program.functions[function].code;
    return std::any_of(code.begin(), code.end(),
                       [](const ir::Instruction& each) { return each.op == ir::Op::FloatCompare; });
  });
}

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

void allowFoldedChoices(const machine::PreparedKernel& kernel, Attempt& attempt) {
  const FloatMode& mode = kernel.program.floats;
  const bool isStrict = !mode.noSignedZeros && !mode.f16.mayFlush && !mode.f32.mayFlush && !mode.f64.mayFlush;
  if (isStrict || !comparesFloats(kernel)) return;
  for (size_t i = 0; i < attempt.contents.size(); ++i) {
    if (!attempt.contents[i]) continue;
    machine::Object& object = attempt.execution.arguments[i];
    std::vector<Output> wider;
    forEachOutput(object, attempt.contents[i]->layout(), [&](const Output& output) {
      if (const std::optional<Lane> lane = asResultOfOperation(output, mode))
        wider.push_back({output.offset, output.type, *lane});
    });
    for (const Output& output : wider)
      object.storage.store(output.offset, bytesOf(output.type), output.allowed);
  }
}

}  // namespace clv::search
