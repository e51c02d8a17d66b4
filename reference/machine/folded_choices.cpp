#include "reference/machine/folded_choices.h"

#include <vector>

#include "reference/builtins/passed_floats.h"
#include "reference/machine/outputs.h"
#include "reference/numeric/float_operand.h"

namespace clv::machine {
namespace {

// Stands for the members of a set.
constexpr uint64_t kAnyMagnitude = ~uint64_t{0};

bool isComparison(const ir::Program& program, const ir::Instruction& instruction) {
  if (instruction.op != ir::Op::Builtin) return instruction.op == ir::Op::FloatCompare;
  const ir::BuiltinCall& call = program.builtinCalls[instruction.detail];
  return call.builtin->section == builtins::Section::Relational && call.signature.parameters.size() == 2 &&
         isFloat(call.signature.parameters[0].scalar);
}

// Nothing if a minimum leaves the lane as it is.
std::optional<Lane> asResultOfMinimum(Scalar type, const Lane& lane, const FloatMode& mode) {
  if (!isFloat(type) || (!lane.isExact() && lane.kind != Kind::Floats)) return std::nullopt;
  if (lane.flags & Lane::kRegroupable) return std::nullopt;  // its own operation has allowed for the zeros
  const Format format = formatOf(type);
  const FloatSet chosen = floatsOf(format, lane);
  FloatSet set = mode.of(format).mayFlush ? builtins::orFlushed(format, chosen) : chosen;
  if (mode.noSignedZeros) freeZeroSigns(mode, set);
  // Only where zeros have no sign can `x < 0 ? -x : x` be a magnitude, which clears the sign of a NaN too.
  const bool freesNan = mode.noSignedZeros && chosen.nan && lane.isExact();
  if (set == chosen && !freesNan) return std::nullopt;
  Lane result = laneOf(format, set);
  result.flags |= lane.flags & ~Lane::kWide;
  return result;
}

std::pair<unsigned, uint64_t> keyOf(Scalar type, const Lane& lane) {
  return {bitsOf(type), lane.isExact() ? lane.bits & ~signBitOf(bitsOf(type)) : kAnyMagnitude};
}

}  // namespace

bool mayFoldChoices(const ir::Program& program, std::span<const uint32_t> functions) {
  const FloatMode& mode = program.floats;
  if (!mode.noSignedZeros && !mode.f16.mayFlush && !mode.f32.mayFlush && !mode.f64.mayFlush) return false;
  for (const uint32_t function : functions) {
    for (const ir::Instruction& instruction : program.functions[function].code) {
      if (isComparison(program, instruction)) return true;
    }
  }
  return false;
}

void FoldedChoices::noteComparison(ValueType type, const Lane* lanes) {
  for (const Lane& lane : std::span(lanes, type.lanes)) {
    if (!asResultOfMinimum(type.scalar, lane, kernel_.program.floats)) continue;
    const auto key = keyOf(type.scalar, lane);
    if (compared_.insert(key).second)
      needsAnotherRun_ |= lane.isExact() ? taken_.contains(key) : !taken_.empty();
  }
}

std::optional<Lane> FoldedChoices::widened(Scalar type, const Lane& lane) {
  const std::optional<Lane> wider = asResultOfMinimum(type, lane, kernel_.program.floats);
  if (!wider) return wider;
  // Some comparison nearly always meets a zero, and sets are rare, so neither is worth another run.
  const auto key = keyOf(type, lane);
  if (key.second == 0 || !lane.isExact() || compared_.contains(key) ||
      compared_.contains({key.first, kAnyMagnitude}))
    return wider;
  taken_.insert(key);
  return std::nullopt;
}

void FoldedChoices::allowIn(ValueType type, ir::Operand operand, const Registers& registers) {
  if (!isFloat(type.scalar) || (operand & ir::kConstantBit) != 0) return;
  for (Lane& lane : std::span(registers.out(operand), type.lanes))
    lane = widened(type.scalar, lane).value_or(lane);
}

void FoldedChoices::watch(const ir::Function& function, const ir::Instruction& instruction,
                          const Registers& registers) {
  if (instruction.op == ir::Op::Store) return allowIn(instruction.type, instruction.b, registers);
  if (instruction.op == ir::Op::Move || instruction.op == ir::Op::Repack)
    return allowIn(instruction.from, instruction.a, registers);
  if (!isComparison(kernel_.program, instruction)) return;
  if (instruction.op == ir::Op::FloatCompare) {
    for (const ir::Operand operand : {instruction.a, instruction.b})
      noteComparison(instruction.from, registers.in(operand));
    return;
  }
  for (const ir::Operand operand : function.lists[instruction.a])
    noteComparison(kernel_.program.builtinCalls[instruction.detail].signature.parameters[0],
                   registers.in(operand));
}

// A struct that is copied whole takes its floats past every store of one.
void FoldedChoices::allowIn(Object& object, const ir::Layout& element) {
  if (!isActive()) return;
  std::vector<Output> wider;
  forEachOutput(object, element, [&](const Output& output) {
    if (const std::optional<Lane> lane = widened(output.type, output.allowed))
      wider.push_back({output.offset, output.type, *lane});
  });
  for (const Output& output : wider)
    object.storage.store(output.offset, bytesOf(output.type), output.allowed);
}

}  // namespace clv::machine
