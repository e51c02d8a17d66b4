#include "reference/search/usage.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"
#include "reference/program/layouts.h"
#include "reference/program/pointer.h"
#include "reference/search/operations.h"

namespace clv::search {
namespace {

using ir::Instruction;
using ir::Op;

constexpr size_t kMaxConstants = 48;
constexpr uint64_t kLargestTile = 1024;

class Scanner {
 public:
  Scanner(const machine::PreparedKernel& kernel, KernelUse& use)
      : program_(kernel.program), use_(use), inputs_(use.flow.inputs().size()) {}

  void scan(uint32_t function) {
    function_ = function;
    for (const Instruction& instruction : program_.functions[function].code) scan(instruction);
  }
  const std::vector<InputUse>& inputs() const { return inputs_; }

 private:
  Flow of(ir::Operand operand, unsigned lanes = 1) const { return use_.flow.of(function_, operand, lanes); }
  void mark(const Flow& flow, const InputUse& use) {
    for (size_t i = 0; i < inputs_.size(); ++i) {
      if (flow.inputs[i]) inputs_[i].add(use);
    }
  }
  void markWritten(ir::Operand pointer) {
    use_.storesToHost |= of(pointer).objects == 0;  // where it points was lost on the way
    for (uint32_t index : use_.flow.parametersOf(of(pointer))) use_.parameters[index].written = true;
  }
  void noteConstant(const Flow& flow, double value);
  void noteComparison(ir::Operand operand, ir::Operand other, Scalar type);
  void noteProduct(ir::Operand a, ir::Operand b);
  void noteTile(IntOp op, ir::Operand operand, ir::Operand other);
  void scanBuiltin(const Instruction& instruction);
  void scanImageAccess(const Instruction& instruction);
  void scanQuery(const Instruction& instruction);
  void scan(const Instruction& instruction);

  const ir::Program& program_;
  KernelUse& use_;
  std::vector<InputUse> inputs_;
  uint32_t function_ = 0;
};

void Scanner::noteConstant(const Flow& flow, double value) {
  if (!std::isfinite(value)) return;
  if (flow.inputs.count() <= 4) mark(flow, {.constants = {value}});
  if (flow.inputs.none() && flow.variation.byWorkItem() && value >= 2 && value <= 4096)
    use_.sizeHints.insert(static_cast<uint64_t>(value));
}

void Scanner::noteComparison(ir::Operand operand, ir::Operand other, Scalar type) {
  const Flow flow = of(operand);
  if ((other & ir::kConstantBit) == 0) {
    if (!flow.variation.any()) mark(flow, {.bounds = of(other).variation});
    return;
  }
  const Lane& constant = program_.constants[other & ~ir::kConstantBit];
  if (!constant.isExact()) return;
  if (constant.bits == 0 && flow.offset == 0) {
    for (const uint32_t index : use_.flow.parametersOf(flow)) use_.parameters[index].isTestedForNull = true;
  }
  noteConstant(flow, isFloat(type) ? decode(formatOf(type), constant.bits)
                                   : static_cast<double>(signExtend(constant.bits, bitsOf(type))));
  // A loop that counts down from an input.
  if (flow.variation.loop && !isFloat(type) && flow.inputs.count() <= 2)
    mark(flow, {.bounds = {.loop = true}});
}

void Scanner::noteProduct(ir::Operand a, ir::Operand b) {
  if (!of(a).variation.any()) mark(of(a), {.multiplies = of(b).variation});
  if (!of(b).variation.any()) mark(of(b), {.multiplies = of(a).variation});
}

void Scanner::noteTile(IntOp op, ir::Operand operand, ir::Operand other) {
  if ((other & ir::kConstantBit) == 0) return;
  const uint64_t constant = program_.constants[other & ~ir::kConstantBit].bits;
  const bool shifts = op == IntOp::Shl || op == IntOp::LShr || op == IntOp::AShr;
  const uint64_t size = shifts ? uint64_t{1} << std::min<uint64_t>(constant, 32) : constant;
  const Flow flow = of(operand);
  if (size < 2 || size > kLargestTile) return;
  const Variation& varies = flow.variation;
  if (op != IntOp::Mul && op != IntOp::Shl) {
    if (!varies.any()) mark(flow, {.tile = static_cast<double>(size)});
  } else if (std::has_single_bit(varies.groupIds) && (varies.globalIds | varies.localIds) == 0 &&
             !varies.loop) {
    uint64_t& tile = use_.tile[std::countr_zero(varies.groupIds)];
    if (tile == 0) tile = size;
  }
}

void Scanner::scanBuiltin(const Instruction& instruction) {
  const ir::BuiltinCall& call = program_.builtinCalls[instruction.detail];
  const std::vector<ir::Operand>& operands = program_.functions[function_].lists[instruction.a];
  const std::string& name = call.builtin->name;
  if (name == "mul24" || name == "mad24") noteProduct(operands[0], operands[1]);
  if (isFloat(call.signature.result.scalar) || (name != "min" && name != "clamp")) return;
  noteComparison(operands.back(), operands[0], call.signature.result.scalar);
  noteComparison(operands[0], operands.back(), call.signature.result.scalar);
}

void Scanner::scanImageAccess(const Instruction& instruction) {
  mark(of(instruction.b, instruction.from.lanes), {.indexes = true});
  if (instruction.op == Op::ImageWrite) markWritten(instruction.a);
  for (uint32_t index : use_.flow.parametersOf(of(instruction.a))) {
    ParameterUse& image = use_.parameters[index];
    if ((instruction.flags & ir::kRawBytes) != 0) {
      image.isAccessedInBlocks = true;
    } else if (!image.colour) {
      image.colour = instruction.type.scalar;
    }
  }
}

void Scanner::scanQuery(const Instruction& instruction) {
  use_.ids.add(of(instruction.result).variation);
  use_.dimensions |= dimensionsAsked(program_, instruction);
  const auto query = static_cast<ir::Query>(instruction.variant);
  use_.usesSubGroups |= query >= ir::Query::SubGroupSize;
  use_.knowsItsGroup |=
      query >= ir::Query::LocalSize && query != ir::Query::GlobalOffset && query != ir::Query::GlobalLinearId;
}

void Scanner::scan(const Instruction& instruction) {
  const ir::Function& function = program_.functions[function_];
  switch (instruction.op) {
    case Op::Offset: return mark(of(instruction.b), {.indexes = true});
    case Op::Branch: return mark(of(instruction.a), {.steers = true});
    case Op::Switch:
      for (const ir::SwitchTable::Case& entry : function.switches[instruction.detail].cases)
        noteConstant(of(instruction.a),
                     static_cast<double>(signExtend(entry.value, bitsOf(instruction.from.scalar))));
      return mark(of(instruction.a), {.steers = true});
    case Op::IntCompare:
    case Op::FloatCompare:
      for (unsigned i = 0; i < instruction.from.lanes; ++i) {
        noteComparison(instruction.a + i, instruction.b + i, instruction.from.scalar);
        noteComparison(instruction.b + i, instruction.a + i, instruction.from.scalar);
      }
      return;
    case Op::IntBinary: {
      const auto op = static_cast<IntOp>(instruction.variant);
      if (op == IntOp::Mul) noteProduct(instruction.a, instruction.b);
      if (op == IntOp::Mul) noteTile(op, instruction.b, instruction.a);
      if (op == IntOp::Mul || op == IntOp::UDiv || op == IntOp::SDiv || op == IntOp::Shl ||
          op == IntOp::LShr || op == IntOp::AShr)
        noteTile(op, instruction.a, instruction.b);
      if (op >= IntOp::UDiv && op <= IntOp::SRem)
        mark(of(instruction.b, instruction.type.lanes), {.divides = true});
      return;
    }
    case Op::Builtin: return scanBuiltin(instruction);
    case Op::Atomic: use_.cooperates = true; [[fallthrough]];
    case Op::Store:
    case Op::Copy:
    case Op::Fill: return markWritten(instruction.a);
    case Op::AsyncCopy:
      use_.knowsItsGroup = true;
      for (size_t i = 2; i < 5; ++i)
        mark(of(function.lists[instruction.detail][i]), {.indexes = true, .divides = true});
      return markWritten(function.lists[instruction.detail][0]);
    case Op::ImageRead:
    case Op::ImageWrite: return scanImageAccess(instruction);
    case Op::Query: return scanQuery(instruction);
    case Op::Barrier:
      use_.usesSubGroups |= instruction.variant == static_cast<uint8_t>(builtins::Scope::SubGroup);
      return;
    case Op::Collective:
      use_.knowsItsGroup = true;
      use_.usesSubGroups |=
          program_.collectiveCalls[instruction.detail].collective->scope == builtins::Scope::SubGroup;
      return;
    case Op::Printf: use_.prints = true; return;
    default: return;
  }
}

// Every scalar of a value is a knob. In memory, only those are that the kernel reads at fixed places alone,
// and that decide something.
void findKnobs(const ir::Kernel& kernel, const std::vector<InputUse>& uses, KernelUse& use) {
  const std::vector<Input>& inputs = use.flow.inputs();
  for (size_t i = 0; i < inputs.size(); ++i) {
    const uint32_t index = inputs[i].parameter;
    const ir::Parameter& parameter = kernel.parameters[index];
    use.parameters[index].read = true;
    const bool readAnywhere = std::find(inputs.begin(), inputs.end(), Input{index}) != inputs.end();
    const bool decides = uses[i].isSize() || uses[i].steers || !uses[i].constants.empty();
    const bool separable = parameter.kind == ir::ParameterKind::Struct || !readAnywhere;
    if (inputs[i].scalar && (parameter.kind == ir::ParameterKind::Value || (decides && separable))) {
      use.knobs.push_back({inputs[i], typeOfScalar(parameter.layout, *inputs[i].scalar), uses[i]});
    } else {
      use.parameters[index].contents.add(uses[i]);
    }
  }
}

}  // namespace

void InputUse::add(const InputUse& other) {
  indexes |= other.indexes;
  steers |= other.steers;
  divides |= other.divides;
  tile = std::max(tile, other.tile);
  bounds.add(other.bounds);
  multiplies.add(other.multiplies);
  if (constants.size() < kMaxConstants) constants.insert(other.constants.begin(), other.constants.end());
}

KernelUse::KernelUse(const machine::PreparedKernel& kernel)
    : flow(kernel),
      parameters(kernel.kernel.parameters.size()),
      cooperates(kernel.waits),
      operations(operationsOf(kernel)) {
  Scanner scanner(kernel, *this);
  for (uint32_t function : kernel.reachable) scanner.scan(function);
  findKnobs(kernel.kernel, scanner.inputs(), *this);
  for (size_t i = 0; i < parameters.size(); ++i) {
    const ir::Parameter& parameter = kernel.kernel.parameters[i];
    const bool hostReads = parameter.kind == ir::ParameterKind::Image || parameter.space == ir::Space::Global;
    storesToHost |= hostReads && parameters[i].written;
    knowsItsGroup |= parameter.kind == ir::ParameterKind::Buffer && parameter.space == ir::Space::Local;
  }
  for (const ir::Variable& variable : kernel.program.variables) {
    const uint64_t length = variable.size / variable.alignment;
    knowsItsGroup |= variable.space == ir::Space::Local;
    if (variable.space == ir::Space::Local && length > 1) sizeHints.insert(length);
  }
}

}  // namespace clv::search
