// The instructions of a warp that transfer no control.
#include <algorithm>
#include <array>

#include "reference/machine/column_operations.h"
#include "reference/machine/facets.h"
#include "reference/machine/queries.h"
#include "reference/machine/value_operations.h"
#include "reference/machine/warp.h"
#include "reference/program/operands.h"

namespace clv::machine {

using ir::Instruction;
using ir::Op;

namespace {

struct Spread {
  uint64_t furthest = 0;
  uint64_t allBits = 0;  // of the offsets; a high one if some pointer lies before its `begin`
};

CLVERDICT_SIMD Spread spreadOf(Members members, const uint64_t* pointers) {
  int64_t furthest = 0;
  uint64_t allBits = 0;
  const auto add = [&](uint64_t pointer) {
    const uint64_t offset = ir::offsetIn(pointer);
    allBits |= offset | ((offset - ir::beginIn(pointer)) & ~uint64_t{UINT32_MAX});
    furthest = std::max(furthest, static_cast<int64_t>(offset));
  };
  const size_t first = members.front(), end = members.back() + 1;
  if (end - first == members.size()) {
    for (size_t member = first; member < end; ++member) add(pointers[member]);
  } else {
    for (const uint16_t member : members) add(pointers[member]);
  }
  return {static_cast<uint64_t>(furthest), allBits};
}

}  // namespace

void Warp::operate(const ShortStep& step) {
  const Instruction& instruction = *step.instruction;
  if (state_.tracer && ir::isComparison(instruction.op)) noteComparisons(instruction);
  if (takeShortcut(step, columns_, state_.program.floats)) return;
  switch (instruction.op) {
    case Op::Gather:
      for (unsigned lane = 0;
           const ir::Operand operand : strands_.back().function->code->lists[instruction.detail])
        columns_.copy(instruction.result + lane++, columns_.in(operand));
      return;
    case Op::RequireValue: return requireValue(instruction.a, instruction.from.lanes);
    case Op::Load:
      if (loadUnwatched(instruction)) return;
      [[fallthrough]];
    case Op::Store: return accessForEach(instruction);
    default: executeForEach(instruction);
  }
}

void Warp::noteComparisons(const Instruction& instruction) {
  const PreparedFunction& function = *strands_.back().function;
  const auto index =
      static_cast<uint32_t>(function.firstInstruction + (&instruction - function.code->code.data()));
  Trace& trace = *state_.result.trace;
  if (hasShownAll(trace, index)) return;
  const Column &a = columns_.in(instruction.a), &b = columns_.in(instruction.b);
  const Members members = columns_.members();
  for (const uint16_t member : a.isUniform() && b.isUniform() ? members.first(1) : members)
    noteComparison(trace, index, instruction, a.at(member), b.at(member));
}

void Warp::requireValue(ir::Operand operand, unsigned lanes) const {
  if (const Column& first = columns_.in(operand); first.hasCommon() && !first.common.isVoid()) return;
  std::array<Lane, kMaxLanes> value;
  columns_.forEach([&](unsigned member) {
    for (unsigned lane = 0; lane < lanes; ++lane) value[lane] = columns_.in(operand + lane).at(member);
    requireDefinedArgument(value.data(), lanes);
  });
}

void Warp::markActive(WorkItem& item) {
  state_.result.activeWorkItems += std::exchange(item.active, true) ? 0 : 1;
}

void Warp::executeForEach(const Instruction& instruction) {
  const PreparedFunction& function = *strands_.back().function;
  operands_.clear();
  const auto addOperand = [&](ir::Operand operand, unsigned lanes) {
    for (unsigned lane = 0; (operand & ir::kConstantBit) == 0 && lane < lanes; ++lane)
      operands_.push_back(operand + lane);
  };
  forEachValueOperand(state_.program, *function.code, instruction, addOperand);
  forEachSteeringOperand(*function.code, instruction, addOperand);
  const size_t inputs = operands_.size();
  const bool isSameForAll =
      instruction.op <= Op::Offset &&
      std::ranges::all_of(operands_, [&](ir::Operand operand) { return columns_.in(operand).isUniform(); });
  addOperand(instruction.result, instruction.type.lanes);
  if (instruction.op == Op::Builtin) {
    if (const auto second = state_.program.builtinCalls[instruction.detail].signature.secondResult)
      addOperand(instruction.b, second->lanes);
  }

  const Members members = columns_.members();
  const uint64_t stepsBefore = state_.result.steps;
  for (const uint16_t member : isSameForAll ? members.first(1) : members) {
    WorkItem& item = items_[member];
    Lane* registers = item.workspace->registers.data() + function.firstRegister;
    for (const ir::Operand operand : std::span(operands_).first(inputs))
      columns_.in(operand).copyTo(registers[operand], member);
    const uint64_t hostAccesses = state_.memory.hostAccesses();
    state_.timeline.returnTo(item.slice);
    interpreter_.executeAlone(item, function, instruction);
    if (state_.memory.hostAccesses() != hostAccesses) markActive(item);
  }
  if (isSameForAll) state_.result.steps += (state_.result.steps - stepsBefore) * (members.size() - 1);
  for (const ir::Operand operand : std::span(operands_).subspan(inputs)) {
    const auto resultOf = [&](unsigned member) {
      return items_[member].workspace->registers[function.firstRegister + operand];
    };
    if (isSameForAll) {
      columns_.setUniform(operand, resultOf(members.front()));
    } else {
      columns_.setLanes(operand, [&](unsigned member, Lane& lane) { lane = resultOf(member); });
    }
  }
}

void Warp::accessForEach(const Instruction& instruction) {
  Memory& memory = state_.memory;
  memory.setLocation(instruction.location);
  const AccessStyle style{std::max(instruction.detail, 1U), instruction.variant};
  const unsigned lanes = instruction.type.lanes;
  const LaneRow addresses = columns_.rowOf(columns_.in(instruction.a), 0);
  values_.resize(std::max(values_.size(), items_.size() * lanes));
  for (const uint16_t member : columns_.members()) {
    Lane* value = &values_[member * lanes];
    const uint64_t hostAccesses = memory.hostAccesses();
    state_.timeline.returnTo(items_[member].slice);
    if (instruction.op == Op::Store) {
      for (unsigned lane = 0; lane < lanes; ++lane)
        columns_.in(instruction.b + lane).copyTo(value[lane], member);
      memory.store(addresses[member], instruction.type, style, value);
    } else {
      memory.load(addresses[member], instruction.type, style, value);
      if ((instruction.flags & ir::kLoadsBool) != 0) requireBool(*value);
    }
    if (memory.hostAccesses() != hostAccesses) markActive(items_[member]);
  }
  for (unsigned lane = 0; instruction.op == Op::Load && lane < lanes; ++lane)
    columns_.setLanes(instruction.result + lane,
                      [&](unsigned member, Lane& own) { own = values_[member * lanes + lane]; });
}

// From an object that nobody writes, so that no checker needs to know who read what.
bool Warp::loadUnwatched(const Instruction& instruction) {
  const Column& address = columns_.in(instruction.a);
  if (!address.hasCommon() || address.common.kind != Kind::Pointer ||
      ir::pointerOf(address.common).alternatives != 0 || (instruction.flags & ir::kLoadsBool) != 0)
    return false;
  Object& object = state_.memory.object(ir::objectOf(address.common));
  if (!object.isNeverWritten() || !object.storage.isPlain()) return false;

  const unsigned bytes = bytesOf(instruction.type.scalar), lanes = instruction.type.lanes;
  const uint64_t* pointers = columns_.bitsOf(address, 0);
  const Members members = columns_.members();
  const auto [furthest, allBits] = spreadOf(address.isUniform() ? members.first(1) : members, pointers);
  if (allBits > INT32_MAX || (allBits & (std::max(bytes, instruction.detail) - 1)) != 0) return false;
  Lane last = address.common;
  last.bits = ir::withOffset(0, furthest);
  state_.memory.require(last, uint64_t{bytes} * lanes, std::max(instruction.detail, 1U));

  state_.memory.readUnwatched(object, [&](Storage& storage) {
    for (unsigned lane = 0; lane < lanes; ++lane) {
      if (address.isUniform()) {
        const uint64_t bits =
            PlainReader(storage, bytes).at(ir::offsetIn(address.common.bits) + lane * bytes);
        columns_.setUniform(instruction.result + lane, Lane::exact(bits));
        continue;
      }
      columns_.setBits(instruction.result + lane, Lane::exact(0), [&](uint64_t* bits) {
        PlainReader reader(storage, bytes);
        const uint32_t skip = lane * bytes;
        for (const uint64_t* own = pointers; const unsigned member : Members(members))
          bits[member] = reader.at(own[member] + skip);
      });
    }
  });
  spend(bytes * lanes / 8);
  if (object.comesFromHost() && !isEveryItemActive_) {
    columns_.forEach([&](unsigned member) { markActive(items_[member]); });
    isEveryItemActive_ = columns_.members().size() == items_.size();
  }
  return true;
}

}  // namespace clv::machine
