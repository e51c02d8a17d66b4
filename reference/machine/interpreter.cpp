#include "reference/machine/interpreter.h"

#include <algorithm>
#include <utility>

#include "reference/machine/io_operations.h"
#include "reference/machine/pointers.h"
#include "reference/machine/practical_bounds.h"
#include "reference/machine/queries.h"
#include "reference/machine/value_operations.h"

namespace clv::machine {

using ir::Instruction;
using ir::Op;

void locate(Finding& finding, const WorkItem& item) {
  if (finding.workItem || item.workspace->frames.empty()) return;
  const Frame& frame = item.frame();
  finding.workItem = item.globalId;
  finding.function = frame.function->index;
  finding.instruction = std::max(frame.next, 1U) - 1;
  finding.location = frame.function->code->code[finding.instruction].location;
}

void Interpreter::start(WorkItem& item, std::span<const Lane> arguments) {
  item_ = &item;
  const PreparedFunction& entry = state_.kernel.functions[state_.kernel.kernel.function];
  pushFrame(entry);
  for (const ir::FunctionParameter& parameter : entry.code->parameters) {
    std::copy_n(arguments.begin(), parameter.type.lanes, registers_.out(parameter.first));
    arguments = arguments.subspan(parameter.type.lanes);
  }
  if (state_.tracer) state_.tracer->start(state_.kernel.kernel);
}

void Interpreter::resume(WorkItem& item) {
  item_ = &item;
  selectFrame();
  if (item.slice != 0) {
    state_.timeline.returnTo(std::exchange(item.slice, 0));
  } else {
    state_.timeline.resume(item.number, item.subGroup);
  }
  state_.watch(item.workspace);
  const uint64_t hostAccesses = state_.memory.hostAccesses();
  try {
    runUntil({});
  } catch (Finding& finding) {
    locate(finding, item);
    if (finding.isUndefined()) noteDoubt(finding);
    throw;
  }
  state_.watch(nullptr);
  if (!item.active && state_.memory.hostAccesses() != hostAccesses) {
    item.active = true;
    ++state_.result.activeWorkItems;
  }
}

void Interpreter::executeAlone(WorkItem& item, const PreparedFunction& function,
                               const Instruction& instruction) {
  Frame frame{&function};
  item_ = &item;
  frame_ = &frame;
  registers_ = Registers(state_.program, *item.workspace, function);
  execute(instruction);
  frame_ = nullptr;
}

// Our sets may be wider than what any driver computes, so the kernel may well be valid.
void Interpreter::noteDoubt(Finding& finding) const {
  const Instruction& last = frame_->current();
  const Lane address = last.op == Op::Load || last.op == Op::Store ? *registers_.in(last.a) : Lane{};
  const bool isRange = address.kind == Kind::Pointer && ir::pointerOf(address).alternatives > 0;
  finding.isCertain = state_.memory.forkDepth() == 0 && !isRange;
  if (finding.isCertain) return;
  finding.message += isRange ? ", for one of the values that the index may have"
                             : ", on one side of a branch that drivers may take either way";
}

void Interpreter::stopAtBudget() const {
  stop(Problem::OutOfSteps,
       "the launch takes more than " + std::to_string(state_.invocation.stepBudget) + " steps");
}

void Interpreter::execute(const Instruction& instruction) {
  const ir::Program& program = state_.program;
  const ir::Function& function = *frame_->function->code;
  if (state_.choices.isActive()) state_.choices.watch(function, instruction, registers_);
  switch (instruction.op) {
    case Op::Move:
      std::copy_n(registers_.in(instruction.a), instruction.type.lanes, registers_.out(instruction.result));
      break;
    case Op::Gather:
      for (unsigned i = 0; i < instruction.type.lanes; ++i)
        registers_.out(instruction.result)[i] = *registers_.in(function.lists[instruction.detail][i]);
      break;
    case Op::ExtractLane: extractLane(instruction, registers_); break;
    case Op::InsertLane: insertLane(instruction, registers_); break;
    case Op::Repack: repack(state_.invocation.asTypeKeepsBytes, instruction, registers_); break;
    case Op::Select: selectLanes(instruction, registers_); break;
    case Op::IntBinary: computeInteger(state_, instruction, registers_); break;
    case Op::IntCompare: compareIntegers(state_.memory, instruction, registers_); break;
    case Op::Truncate:
    case Op::ZeroExtend:
    case Op::SignExtend: resizeInteger(instruction, registers_); break;
    case Op::FloatBinary:
    case Op::FloatNegate:
    case Op::FloatCompare:
    case Op::Convert:
      withPracticalBounds(state_, {registers_.out(instruction.result), instruction.type.lanes}, {},
                          [&](const FloatMode& mode) {
                            (instruction.op == Op::Convert ? convertLanes : computeFloat)(mode, instruction,
                                                                                          registers_);
                          });
      break;
    case Op::Builtin: state_.result.steps += callBuiltin(state_, function, instruction, registers_); break;
    case Op::Offset: offsetAddress(state_.memory, instruction, registers_); break;
    case Op::Query: query(instruction); break;
    case Op::RequireValue:
      requireDefinedArgument(registers_.in(instruction.a), instruction.from.lanes);
      break;
    case Op::Unreachable: stop(Problem::UndefinedOperation, "code that must be unreachable is reached");
    case Op::Undefined: stop(Problem::UndefinedOperation, program.messages[instruction.detail]);
    case Op::Unspecified: stop(Problem::Undecided, program.messages[instruction.detail]);
    case Op::Fence:
      if ((requireExact(*registers_.in(instruction.a), "a fence") & ir::kImageFence) != 0)
        state_.timeline.fenceOwnImages();
      break;
    case Op::Unsupported: stop(Problem::Unsupported, program.messages[instruction.detail]);
    default:
      accessMemory(instruction);
      state_.result.steps += state_.memory.takeSteps();
      checkBudget();
  }
}

void Interpreter::accessMemory(const Instruction& instruction) {
  Memory& memory = state_.memory;
  memory.setLocation(instruction.location);
  const auto in = [&](ir::Operand operand) {
    return operand == ir::kNoOperand ? Lane{} : *registers_.in(operand);
  };
  const ir::ObjectId variable =
      item_->workspace->firstVariable + frame_->function->firstVariable + instruction.detail;
  switch (instruction.op) {
    case Op::Copy:
    case Op::Fill: {
      const uint64_t bytes = requireExact(in(instruction.c), "a size");
      if (instruction.op == Op::Copy) {
        memory.copy(in(instruction.a), in(instruction.b), bytes, std::max(instruction.detail, 1U));
      } else {
        memory.fill(in(instruction.a), bytes, in(instruction.b));
      }
      break;
    }
    case Op::StartVariable: *registers_.out(instruction.result) = memory.startVariable(variable); break;
    case Op::EndVariable: memory.end(variable); break;
    case Op::Seal:
      // A jump past a declaration may leave its variable without an address.
      if (const Lane address = in(instruction.a); address.kind == Kind::Pointer)
        memory.object(ir::objectOf(address)).seal(state_.program.constBytes[instruction.detail]);
      break;
    case Op::Restrict:
      *registers_.out(instruction.result) = in(instruction.a);
      assignRestrictVariable(item_->workspace->restrictScopes, {frame_->function->index, instruction.detail},
                             frame_->function->waits, *registers_.out(instruction.result));
      break;
    case Op::EndRestrict:
      closeRestrictVariable(item_->workspace->restrictScopes, {frame_->function->index, instruction.detail});
      break;
    case Op::RequireObject:
      memory.require(in(instruction.a), in(instruction.b).bits, instruction.detail);
      break;
    case Op::SpaceOf: {
      const Lane address = in(instruction.a);
      if (address.kind != Kind::Pointer) requireExact(address, "an address space");
      const ir::Space space =
          address.kind == Kind::Pointer ? memory.object(ir::objectOf(address)).space : ir::Space::Generic;
      *registers_.out(instruction.result) = Lane::exact(static_cast<uint64_t>(space));
      break;
    }
    case Op::Atomic: {
      const uint64_t scope = instruction.detail == ir::kNoOperand
                                 ? kDeviceScope
                                 : requireExact(in(instruction.detail), "a memory scope");
      state_.atomics.execute(
          instruction, {in(instruction.a), in(instruction.b), in(instruction.c), scope},
          state_.program.floats,
          instruction.result == ir::kNoOperand ? nullptr : registers_.out(instruction.result));
      state_.result.steps += 8;
      break;
    }
    case Op::ImageRead:
    case Op::ImageWrite:
    case Op::ImageQuery:
      accessImage(state_, instruction, registers_);
      state_.result.steps += 8;
      break;
    case Op::Printf:
      requireNoPromise(item_->workspace->frames, "prints");
      print(state_, *item_, instruction, registers_);
      break;
    default: stop(Problem::Unsupported, "an instruction that the machine lacks");
  }
}

void Interpreter::query(const Instruction& instruction) {
  const uint64_t dimension =
      instruction.a == ir::kNoOperand ? 0 : requireExact(*registers_.in(instruction.a), "a dimension");
  const uint64_t answer =
      answerQuery(static_cast<ir::Query>(instruction.variant), dimension, state_.invocation, *item_);
  *registers_.out(instruction.result) = Lane::exact(answer & maskOf(bitsOf(instruction.type.scalar)));
}

}  // namespace clv::machine
