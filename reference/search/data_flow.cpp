#include "reference/search/data_flow.h"

#include <algorithm>
#include <bit>

#include "reference/program/control_flow.h"
#include "reference/program/layouts.h"
#include "reference/program/pointer.h"

namespace clv::search {
namespace {

using ir::Instruction;
using ir::Op;

constexpr unsigned kParameterBits = 48, kMaxRounds = 12;
constexpr uint32_t kMaxSeparateScalars = 64;

uint64_t bitOfParameter(uint32_t index) { return uint64_t{1} << index % kParameterBits; }
uint64_t bitOfVariable(uint32_t number) {
  return uint64_t{1} << (kParameterBits + number % (64 - kParameterBits));
}

bool isConstant(ir::Operand operand) {
  return operand != ir::kNoOperand && (operand & ir::kConstantBit) != 0;
}

Variation variationOf(ir::Query query, uint8_t dimensions) {
  switch (query) {
    case ir::Query::GlobalId: return {.globalIds = dimensions};
    case ir::Query::LocalId: return {.localIds = dimensions};
    case ir::Query::GroupId: return {.groupIds = dimensions};
    case ir::Query::GlobalLinearId: return {.globalIds = 1};
    case ir::Query::LocalLinearId:
    case ir::Query::SubGroupId:
    case ir::Query::SubGroupLocalId: return {.localIds = 1};
    default: return {};
  }
}

}  // namespace

void Variation::add(const Variation& other) {
  globalIds |= other.globalIds;
  localIds |= other.localIds;
  groupIds |= other.groupIds;
  loop |= other.loop;
}

void Flow::add(const Flow& other) {
  inputs |= other.inputs;
  variation.add(other.variation);
  objects |= other.objects;
  if (other.offset != kNoOffset)
    offset = offset == kNoOffset || offset == other.offset ? other.offset : kManyOffsets;
}

uint8_t dimensionsAsked(const ir::Program& program, const Instruction& query) {
  if (query.a == ir::kNoOperand) return 0;
  if (!isConstant(query.a)) return 7;
  const uint64_t dimension = program.constants[query.a & ~ir::kConstantBit].bits;
  return dimension < 3 ? 1U << dimension : 0;
}

DataFlow::DataFlow(const machine::PreparedKernel& kernel)
    : kernel_(kernel), registers_(kernel.registers), returned_(kernel.functions.size()) {
  const uint32_t entry = kernel.kernel.function;
  const std::vector<ir::FunctionParameter>& parameters = kernel.program.functions[entry].parameters;
  for (uint32_t i = 0; i < std::min(parameters.size(), kernel.kernel.parameters.size()); ++i) {
    const bool isValue = kernel.kernel.parameters[i].kind == ir::ParameterKind::Value;
    for (uint32_t lane = 0; lane < parameters[i].type.lanes; ++lane) {
      assign(entry, parameters[i].first + lane,
             isValue ? flowFrom({i, lane}) : Flow{.objects = bitOfParameter(i), .offset = 0});
    }
  }
  for (uint32_t index : kernel.reachable) {
    const ir::Function& function = kernel.program.functions[index];
    for (const ir::Loop& loop : ir::loopsOf(function)) {
      for (const ir::LaneCopy& copy : function.edges[loop.backEdges.front()].copies)
        assign(index, copy.to, {.variation = {.loop = true}});
    }
  }
  changed_ = true;
  for (unsigned round = 0; changed_ && round < kMaxRounds; ++round) {
    changed_ = false;
    for (uint32_t index : kernel.reachable) {
      const ir::Function& function = kernel.program.functions[index];
      for (uint32_t block = 0; block < function.blocks.size(); ++block) {
        for (const Instruction& instruction : ir::codeOf(function, block)) propagate(index, instruction);
        for (uint32_t edge : ir::edgesFrom(function, block)) {
          for (const ir::LaneCopy& copy : function.edges[edge].copies)
            assign(index, copy.to, of(index, copy.from));
        }
      }
    }
  }
}

Flow DataFlow::flowFrom(const Input& input) {
  const size_t index = std::find(inputs_.begin(), inputs_.end(), input) - inputs_.begin();
  Flow flow;
  if (index == kMaxInputs) return flow;
  if (index == inputs_.size()) inputs_.push_back(input);
  flow.inputs.set(index);
  return flow;
}

Flow DataFlow::of(uint32_t function, ir::Operand operand, unsigned lanes) const {
  Flow flow;
  if (operand == ir::kNoOperand) return flow;
  if (isConstant(operand)) {
    const Lane& lane = kernel_.program.constants[operand & ~ir::kConstantBit];
    if (lane.kind == Kind::Pointer) flow.objects = bitOfVariable(ir::objectOf(lane));
    return flow;
  }
  const machine::PreparedFunction& prepared = kernel_.functions[function];
  const size_t end = std::min<size_t>(operand + lanes, prepared.code->registers.size());
  for (size_t i = operand; i < end; ++i) flow.add(registers_[prepared.firstRegister + i]);
  return flow;
}

Flow DataFlow::into(uint32_t function, const Instruction& instruction) const {
  const ir::Function& code = *kernel_.functions[function].code;
  Flow flow;
  switch (instruction.op) {
    case Op::Builtin:
    case Op::Call:
    case Op::Collective:
    case Op::Printf:
      for (ir::Operand operand : code.lists[instruction.a]) flow.add(of(function, operand));
      break;
    case Op::Gather:
    case Op::AsyncCopy:
      for (ir::Operand operand : code.lists[instruction.detail]) flow.add(of(function, operand));
      break;
    case Op::ImageRead:
    case Op::ImageWrite: return of(function, instruction.b, instruction.from.lanes);
    case Op::Load:
    case Op::Store:
    case Op::Atomic: return of(function, instruction.a);
    case Op::Offset:
    case Op::ExtractLane:
      flow = of(function, instruction.a, instruction.op == Op::Offset ? 1 : instruction.from.lanes);
      flow.add(of(function, instruction.b));
      break;
    default:
      for (ir::Operand operand : {instruction.a, instruction.b, instruction.c})
        flow.add(of(function, operand));
  }
  return flow;
}

std::vector<uint32_t> DataFlow::parametersOf(const Flow& pointer) const {
  std::vector<uint32_t> found;
  for (uint32_t i = 0; i < kernel_.kernel.parameters.size(); ++i) {
    if ((pointer.objects & bitOfParameter(i)) != 0) found.push_back(i);
  }
  return found;
}

void DataFlow::merge(Flow& into, const Flow& flow) {
  const Flow before = into;
  into.add(flow);
  changed_ |= into != before;
}

void DataFlow::assign(uint32_t function, ir::Operand operand, const Flow& flow) {
  if (operand != ir::kNoOperand) merge(registers_[kernel_.functions[function].firstRegister + operand], flow);
}

Flow DataFlow::loadFrom(const Flow& pointer, uint64_t offset) {
  Flow flow;
  for (uint64_t rest = pointer.objects; rest != 0; rest &= rest - 1)
    flow.add(stored_[std::countr_zero(rest)]);
  for (uint32_t index : parametersOf(pointer)) {
    const ir::Parameter& parameter = kernel_.kernel.parameters[index];
    if (parameter.space == ir::Space::Local) continue;
    Input input{index};
    if (pointer.offset >= 0) {
      const std::optional<uint64_t> scalar = scalarIndexAt(parameter.layout, pointer.offset + offset);
      if (!scalar) continue;
      // Leaves room for an input that stands for all of each parameter.
      const bool room = inputs_.size() + kernel_.kernel.parameters.size() < kMaxInputs;
      const Input single{index, static_cast<uint32_t>(*scalar)};
      const bool known = std::find(inputs_.begin(), inputs_.end(), single) != inputs_.end();
      if (*scalar < kMaxSeparateScalars && (room || known)) input = single;
    }
    flow.add(flowFrom(input));
  }
  return flow;
}

void DataFlow::storeTo(const Flow& pointer, Flow value) {
  if (value.objects != 0) value.offset = Flow::kManyOffsets;
  for (uint64_t rest = pointer.objects; rest != 0; rest &= rest - 1)
    merge(stored_[std::countr_zero(rest)], value);
}

void DataFlow::propagateCall(uint32_t function, const Instruction& instruction) {
  const std::vector<ir::Operand>& operands = kernel_.functions[function].code->lists[instruction.a];
  if (instruction.op == Op::Call) {
    const std::vector<ir::FunctionParameter>& parameters =
        kernel_.functions[instruction.detail].code->parameters;
    for (size_t i = 0; i < parameters.size(); ++i) {
      for (unsigned lane = 0; lane < parameters[i].type.lanes; ++lane)
        assign(instruction.detail, parameters[i].first + lane, of(function, operands[i] + lane));
    }
  }
  const builtins::Signature* signature = nullptr;
  if (instruction.op == Op::Builtin) signature = &kernel_.program.builtinCalls[instruction.detail].signature;
  if (instruction.op == Op::Collective)
    signature = &kernel_.program.collectiveCalls[instruction.detail].signature;
  for (unsigned lane = 0; instruction.result != ir::kNoOperand && lane < instruction.type.lanes; ++lane) {
    Flow flow = signature == nullptr ? returned_[instruction.detail] : Flow{};
    for (size_t i = 0; signature != nullptr && i < operands.size(); ++i) {
      const unsigned lanes = signature->parameters[i].lanes;
      flow.add(lanes == instruction.type.lanes ? of(function, operands[i] + lane)
                                               : of(function, operands[i], lanes));
    }
    assign(function, instruction.result + lane, flow);
  }
}

void DataFlow::propagate(uint32_t function, const Instruction& instruction) {
  const auto in = [&](ir::Operand operand, unsigned lane = 0) {
    return operand == ir::kNoOperand ? Flow{} : of(function, operand + lane);
  };
  const auto eachLane = [&](const auto& flowOfLane) {
    for (unsigned i = 0; instruction.result != ir::kNoOperand && i < instruction.type.lanes; ++i)
      assign(function, instruction.result + i, flowOfLane(i));
  };
  const auto anywhere = [&](ir::Operand pointer) { return Flow{.objects = in(pointer).objects}; };
  const ir::Function& code = *kernel_.functions[function].code;
  switch (instruction.op) {
    case Op::Gather: return eachLane([&](unsigned i) { return in(code.lists[instruction.detail][i]); });
    case Op::ExtractLane:
    case Op::Repack:
      return eachLane([&](unsigned) { return of(function, instruction.a, instruction.from.lanes); });
    case Op::Builtin:
    case Op::Collective:
    case Op::Call: return propagateCall(function, instruction);
    case Op::Return: return merge(returned_[function], of(function, instruction.a, instruction.type.lanes));
    case Op::Offset: {
      Flow flow = in(instruction.a);
      const int64_t step =
          !isConstant(instruction.b)
              ? -1
              : signExtend(kernel_.program.constants[instruction.b & ~ir::kConstantBit].bits, 32) *
                    instruction.detail;
      const bool near = flow.offset >= 0 && step >= 0 && flow.offset + step < 1 << 20;
      if (flow.offset != Flow::kNoOffset) flow.offset = near ? flow.offset + step : Flow::kManyOffsets;
      flow.inputs |= in(instruction.b).inputs;
      flow.variation.add(in(instruction.b).variation);
      return assign(function, instruction.result, flow);
    }
    case Op::Load:
      return eachLane(
          [&](unsigned i) { return loadFrom(in(instruction.a), i * bytesOf(instruction.type.scalar)); });
    case Op::Atomic:
    case Op::ImageRead: return eachLane([&](unsigned) { return loadFrom(anywhere(instruction.a), 0); });
    case Op::Store: return storeTo(in(instruction.a), of(function, instruction.b, instruction.type.lanes));
    case Op::Copy: return storeTo(in(instruction.a), loadFrom(anywhere(instruction.b), 0));
    case Op::AsyncCopy:
      return storeTo(in(code.lists[instruction.detail][0]),
                     loadFrom(anywhere(code.lists[instruction.detail][1]), 0));
    case Op::StartVariable:
      return assign(
          function, instruction.result,
          {.objects = bitOfVariable(kernel_.program.variables.size() +
                                    kernel_.functions[function].firstVariable + instruction.detail)});
    case Op::Query:
      return assign(function, instruction.result,
                    {.variation = variationOf(static_cast<ir::Query>(instruction.variant),
                                              dimensionsAsked(kernel_.program, instruction))});
    case Op::InsertLane:
    case Op::Select:
      return eachLane([&](unsigned i) {
        Flow flow = in(instruction.b, instruction.op == Op::Select ? i : 0);
        flow.add(in(instruction.op == Op::Select ? instruction.c : instruction.a, i));
        return flow;
      });
    case Op::ImageQuery:
    case Op::Printf:
    case Op::SpaceOf: return;
    default:
      return eachLane([&](unsigned i) {
        Flow flow = in(instruction.a, i);
        flow.add(in(instruction.b, i));
        if (instruction.op == Op::IntBinary && flow.objects != 0) flow.offset = Flow::kManyOffsets;
        return flow;
      });
  }
}

}  // namespace clv::search
