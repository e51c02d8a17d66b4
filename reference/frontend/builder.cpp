#include "reference/frontend/builder.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "reference/numeric/int_ops.h"

namespace clv::frontend {

using ir::Op;
using ir::Operand;

Operand ProgramBuilder::constant(std::span<const Lane> lanes) {
  const Operand next = ir::kConstantBit | static_cast<Operand>(program_.constants.size());
  if (lanes.size() == 1 && lanes[0].isExact()) {
    const auto [known, isNew] = exactConstants_.try_emplace(lanes[0].bits, next);
    if (!isNew) return known->second;
  }
  program_.constants.insert(program_.constants.end(), lanes.begin(), lanes.end());
  return next;
}

std::optional<uint64_t> ProgramBuilder::exactValue(Operand operand) const {
  if ((operand & ir::kConstantBit) == 0) return std::nullopt;
  const Lane& lane = program_.constants[operand & ~ir::kConstantBit];
  return lane.isExact() ? std::optional(lane.bits) : std::nullopt;
}

LocationId ProgramBuilder::location(std::string_view file, uint32_t line, uint32_t column,
                                    uint32_t expression) {
  const auto [known, isNew] = locations_.try_emplace({line, column, expression, std::string(file)},
                                                     static_cast<LocationId>(program_.locations.size()));
  if (isNew) program_.locations.push_back({std::string(file), line, column, expression});
  return known->second;
}

uint32_t ProgramBuilder::message(const std::string& text) {
  std::vector<std::string>& messages = program_.messages;
  const size_t index = std::find(messages.begin(), messages.end(), text) - messages.begin();
  if (index == messages.size()) messages.push_back(text);
  return static_cast<uint32_t>(index);
}

uint16_t ProgramBuilder::aliasClass(std::string_view typeName) {
  const std::vector<ir::AliasClass>& classes = program_.aliasClasses;
  const auto found = std::find_if(classes.begin(), classes.end(),
                                  [&](const ir::AliasClass& each) { return each.name == typeName; });
  return found != classes.end() ? found - classes.begin() : addAliasClass({std::string(typeName)});
}

uint16_t ProgramBuilder::addAliasClass(ir::AliasClass added) {
  if (program_.aliasClasses.size() > std::numeric_limits<uint16_t>::max())
    throw Inexpressible("more than 65,535 types in memory");
  program_.aliasClasses.push_back(std::move(added));
  return static_cast<uint16_t>(program_.aliasClasses.size() - 1);
}

Operand FunctionBuilder::registers(ValueType type) {
  if (type.lanes == 0) return ir::kNoOperand;
  const auto first = static_cast<Operand>(function_.registers.size());
  function_.registers.insert(function_.registers.end(), type.lanes, type.scalar);
  return first;
}

uint32_t FunctionBuilder::list(std::vector<Operand> operands) {
  function_.lists.push_back(std::move(operands));
  return static_cast<uint32_t>(function_.lists.size() - 1);
}

Operand FunctionBuilder::value(ir::Instruction instruction) {
  if (instruction.result == ir::kNoOperand) instruction.result = registers(instruction.type);
  effect(instruction);
  return instruction.result;
}

void FunctionBuilder::effect(ir::Instruction instruction) {
  instruction.location = location_;
  function_.code.push_back(instruction);
}

void FunctionBuilder::report(Op op, const std::string& message) {
  effect({.op = op, .type = kNoValue, .detail = shared_.message(message)});
}

Operand FunctionBuilder::gather(Scalar scalar, const std::vector<Operand>& lanes) {
  const auto gap = [](Operand lane, Operand next) { return next != lane + 1; };
  if (std::adjacent_find(lanes.begin(), lanes.end(), gap) == lanes.end()) return lanes.front();
  return value(
      {.op = Op::Gather, .type = {scalar, static_cast<uint8_t>(lanes.size())}, .detail = list(lanes)});
}

Operand FunctionBuilder::offset(Operand base, Operand index, ValueType indexType, uint64_t stride,
                                uint64_t reach) {
  constexpr uint64_t kLargest = std::numeric_limits<int32_t>::max();
  if (reach > kLargest) reach = 0;
  if (reach == 0 && shared_.exactValue(index) == 0) return base;
  if (stride > kLargest) throw Inexpressible("an array element of 2 GiB or more");
  return value({.op = Op::Offset,
                .type = shared_.addressType(),
                .from = indexType,
                .a = base,
                .b = index,
                .c = static_cast<Operand>(reach),
                .detail = static_cast<uint32_t>(stride)});
}

Operand FunctionBuilder::equal(ValueType type, Operand a, Operand b) {
  return value({.op = Op::IntCompare,
                .variant = static_cast<uint8_t>(IntPredicate::Eq),
                .type = kBool,
                .from = {unsignedOfBits(bitsOf(type.scalar)), 1},
                .a = a,
                .b = b});
}

Operand FunctionBuilder::select(ValueType type, Operand condition, Operand ifTrue, Operand ifFalse) {
  return value({.op = Op::Select, .type = type, .from = kBool, .a = condition, .b = ifTrue, .c = ifFalse});
}

Operand FunctionBuilder::swapBytes(ValueType type, Operand integer) {
  if (type.lanes != 1) throw Inexpressible("a byte swap of a vector");
  const auto binary = [&](IntOp op, Operand a, Operand b) {
    return value({.op = Op::IntBinary, .variant = static_cast<uint8_t>(op), .type = type, .a = a, .b = b});
  };
  Operand swapped = shared_.integer(0);
  for (unsigned shift = 0; shift < bitsOf(type.scalar); shift += 8) {
    const Operand shifted = binary(IntOp::LShr, integer, shared_.integer(shift));
    const Operand byte = binary(IntOp::And, shifted, shared_.integer(0xFF));
    swapped = binary(IntOp::Or, binary(IntOp::Shl, swapped, shared_.integer(8)), byte);
  }
  return swapped;
}

Operand FunctionBuilder::load(const MemoryAccess& access, Operand address) {
  return value({.op = Op::Load,
                .variant = access.aliasClass,
                .flags = access.loadsBool ? ir::kLoadsBool : uint16_t{0},
                .type = access.type,
                .a = address,
                .detail = access.alignment});
}

void FunctionBuilder::store(const MemoryAccess& access, Operand address, Operand stored) {
  effect({.op = Op::Store,
          .variant = access.aliasClass,
          .type = access.type,
          .a = address,
          .b = stored,
          .detail = access.alignment});
}

Operand FunctionBuilder::loadPadded(MemoryAccess access, Operand address) {
  access.type = padded(access.type);
  return load(access, address);
}

void FunctionBuilder::storePadded(MemoryAccess access, Operand address, Operand stored) {
  if (access.type.lanes == 3) {
    const Operand padding = shared_.constant(Lane::voided(Cause::Padding, location_));
    stored = gather(access.type.scalar, {stored, stored + 1, stored + 2, padding});
    access.type = padded(access.type);
  }
  store(access, address, stored);
}

}  // namespace clv::frontend
