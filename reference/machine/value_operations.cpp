#include "reference/machine/value_operations.h"

#include <algorithm>
#include <new>
#include <utility>

#include "reference/machine/pointers.h"
#include "reference/machine/practical_bounds.h"
#include "reference/machine/shortcut_operations.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::machine {
namespace {

using ir::Instruction;
using ir::Op;

// Fills the result with compute(lane), in place: a copy of a lane that was just written stalls the processor.
template <typename Compute>
void mapLanes(const Instruction& instruction, const Registers& registers, const Compute& compute) {
  Lane* result = registers.out(instruction.result);
  for (unsigned i = 0; i < instruction.type.lanes; ++i) new (result + i) Lane(compute(i));
  stampOrigins(result, instruction.type.lanes, instruction.location);
}

bool isDivision(IntOp op) {
  return op == IntOp::UDiv || op == IntOp::SDiv || op == IntOp::URem || op == IntOp::SRem;
}

void checkDivision(IntOp op, unsigned bits, const Lane& a, const Lane& b) {
  if (b.isVoid()) stopAtInexact(b, "a divisor");
  const Certainty traps = divisionTraps(op, bits, a, b);
  if (traps == Certainty::Never) return;
  if (traps == Certainty::Possibly) stopAtInexact(b.isExact() ? a : b, "whether a division is defined");
  stop(Problem::DivisionByZero,
       b.isExact() && b.bits == 0 ? "an integer is divided by zero" : "the least integer is divided by -1");
}

[[noreturn]] void stopAtOverflow(IntOp op, unsigned bits, const Lane& a, const Lane& b) {
  const auto text = [&](const Lane& lane) {
    return lane.isExact() ? std::to_string(signExtend(lane.bits, bits)) : "a value";
  };
  const char* symbol = op == IntOp::Add ? " + " : op == IntOp::Sub ? " - " : " * ";
  stop(Problem::SignedOverflow,
       text(a) + symbol + text(b) + " does not fit in " + std::string(nameOf(signedOfBits(bits))));
}

// A pointer has a value only from the start of its object to its end, so a buffer is made to reach that far.
bool liesInObject(Memory& memory, const Lane& lane) {
  const ir::Pointer pointer = ir::pointerOf(lane);
  Object& object = memory.object(ir::objectOf(lane));
  const uint64_t last = pointer.offset + int64_t{pointer.stride} * pointer.alternatives;
  if (pointer.offset >= 0 && last > object.size && object.isCapped) {
    throw Finding{.problem = Problem::OutOfRoom,
                  .message = "a pointer lies beyond `" + std::string(object.name) + "`, which was given " +
                             std::to_string(object.size) + " bytes",
                  .argument = object.argument,
                  .offset = pointer.offset};
  }
  if (pointer.offset < 0 || last > object.size) return false;
  object.extent = std::max(object.extent, last);
  return true;
}

// Only a difference of pointers is divided so.
void requireNoRemainder(unsigned bits, const Lane& bytes, const Lane& size) {
  if (!bytes.isExact() || !size.isExact() || signExtend(bytes.bits, bits) % signExtend(size.bits, bits) == 0)
    return;
  stop(Problem::Misaligned, "two pointers are subtracted that are no whole number of elements apart");
}

// The end of one object may be the start of another.
Lane comparePointers(Memory& memory, IntPredicate predicate, const Lane& a, const Lane& b) {
  bool atStart = false, atEnd = false;
  for (const Lane* lane : {&a, &b}) {
    if (lane->kind != Kind::Pointer) continue;
    const ir::Pointer pointer = ir::pointerOf(*lane);
    const Object& object = memory.object(ir::objectOf(*lane));
    const uint64_t last = pointer.offset + int64_t{pointer.stride} * pointer.alternatives;
    if (!liesInObject(memory, *lane)) return Lane::voided(Cause::Address);
    atStart |= pointer.offset == 0;
    atEnd |=
        last == object.size || (object.argument && object.space == ir::Space::Local && pointer.offset > 0);
  }
  const bool twoObjects = a.kind == b.kind && ir::objectOf(a) != ir::objectOf(b);
  if (twoObjects) {
    // A driver may or may not make a copy for a view that overlaps another.
    const std::optional<View>&x = memory.object(ir::objectOf(a)).view,
          &y = memory.object(ir::objectOf(b)).view;
    if ((atStart && atEnd) || (x && y && x->overlaps(*y))) return Lane::unknown(Cause::Address);
  }
  return addressCompare(predicate, a, b);
}

Lane chooseValue(Scalar type, const Lane& condition, const Lane& a, const Lane& b) {
  if (condition.isExact()) return condition.bits != 0 ? a : b;
  return condition.isVoid() ? condition : joinValues(type, a, b);
}

// The lanes that an index may name. Nothing if it may name one that the vector lacks.
std::optional<Bounds<uint64_t>> lanesNamed(const Lane& index, Scalar type, unsigned lanes) {
  const Bounds<uint64_t> bounds = unsignedBounds(bitsOf(type), index);
  if (index.isVoid() || bounds.hi >= lanes) return std::nullopt;
  return bounds;
}

// A compiler may reach a lane through memory, so a bad index is as bad as a bad address.
[[noreturn]] void stopAtLaneIndex(const Lane& index) {
  if (!index.isExact()) stopAtInexact(index, "a vector's index");
  stop(Problem::OutOfBounds, "a vector has no lane " + std::to_string(index.bits));
}

}  // namespace

void computeInteger(LaunchState& state, const Instruction& instruction, const Registers& registers) {
  const auto op = static_cast<IntOp>(instruction.variant);
  const unsigned bits = bitsOf(instruction.type.scalar);
  const bool mustNotWrap = (instruction.flags & ir::kNoSignedWrap) != 0 && op <= IntOp::Mul;
  const Lane *as = registers.in(instruction.a), *bs = registers.in(instruction.b);
  mapLanes(instruction, registers, [&](unsigned i) {
    const Lane &a = as[i], &b = bs[i];
    if (isDivision(op)) checkDivision(op, bits, a, b);
    if ((instruction.flags & ir::kExact) != 0) requireNoRemainder(bits, a, b);
    if (a.kind == Kind::Pointer && b.kind == Kind::Pointer &&
        !(liesInObject(state.memory, a) && liesInObject(state.memory, b)))
      return Lane::voided(Cause::Address);
    if (a.kind == Kind::Pointer || b.kind == Kind::Pointer) {
      const Object& object = state.memory.object(ir::objectOf(a.kind == Kind::Pointer ? a : b));
      return addressBinary(op, bits, a, b, object.alignment);
    }
    if (mustNotWrap && !a.isVoid() && !b.isVoid()) {
      const Certainty overflows = overflowsSigned(op, bits, a, b);
      if (overflows == Certainty::Always) stopAtOverflow(op, bits, a, b);
      if (overflows == Certainty::Possibly) return Lane::voided(Cause::PossiblyUndefined);
    }
    return intBinary(op, bits, a, b);
  });
}

void compareIntegers(Memory& memory, const Instruction& instruction, const Registers& registers) {
  const auto predicate = static_cast<IntPredicate>(instruction.variant);
  const Lane *a = registers.in(instruction.a), *b = registers.in(instruction.b);
  mapLanes(instruction, registers, [&](unsigned i) {
    if (a[i].kind == Kind::Pointer || b[i].kind == Kind::Pointer)
      return comparePointers(memory, predicate, a[i], b[i]);
    return intCompare(predicate, bitsOf(instruction.from.scalar), a[i], b[i]);
  });
}

void offsetAddress(Memory& memory, const Instruction& instruction, const Registers& registers) {
  const unsigned indexBits = bitsOf(instruction.from.scalar);
  const Lane& index = *registers.in(instruction.b);
  Lane base = *registers.in(instruction.a);
  // A pointer that has left its object has no value, so it cannot come back.
  if (base.kind == Kind::Pointer) {
    ir::Pointer pointer = ir::pointerOf(base);
    Object& object = memory.object(ir::objectOf(base));
    if (pointer.offset + int64_t{pointer.stride} * pointer.alternatives < 0) {
      pointer.offset = ir::Pointer::kWild;
    } else if (pointer.offset > 0 && signedBounds(indexBits, index).lo < 0) {
      if (std::cmp_less_equal(pointer.offset, object.size)) {
        object.extent = std::max<uint64_t>(object.extent, pointer.offset);
      } else {
        pointer.offset = object.isCapped ? ir::Pointer::kFar : ir::Pointer::kWild;
      }
    }
    base = ir::pointerLane(ir::objectOf(base), pointer);
  }
  mapLanes(instruction, registers, [&](unsigned /*lane*/) {
    const Lane moved = offsetPointer(base, index, indexBits, instruction.detail);
    return reachOf(instruction) != 0 ? confinePointer(moved, instruction.c) : moved;
  });
}

void resizeInteger(const Instruction& instruction, const Registers& registers) {
  const unsigned from = bitsOf(instruction.from.scalar), to = bitsOf(instruction.type.scalar);
  const Lane* a = registers.in(instruction.a);
  mapLanes(instruction, registers, [&](unsigned i) {
    if (a[i].kind == Kind::Pointer) return Lane::unknown(Cause::Address);
    if (instruction.op == Op::Truncate) return truncate(from, to, a[i]);
    return instruction.op == Op::ZeroExtend ? zeroExtend(from, to, a[i]) : signExtend(from, to, a[i]);
  });
}

void computeFloat(const FloatMode& mode, const Instruction& instruction, const Registers& registers) {
  const Lane* a = registers.in(instruction.a);
  if (instruction.op == Op::FloatNegate) {
    const Format format = formatOf(instruction.type.scalar);
    mapLanes(instruction, registers, [&](unsigned i) { return floatNegate(format, mode, a[i]); });
    return;
  }
  const Lane* b = registers.in(instruction.b);
  if (instruction.op == Op::FloatCompare) {
    const Format format = formatOf(instruction.from.scalar);
    mapLanes(instruction, registers,
             [&](unsigned i) { return floatCompare(instruction.variant, format, mode, a[i], b[i]); });
    return;
  }
  const Format format = formatOf(instruction.type.scalar);
  const auto op = static_cast<FloatOp>(instruction.variant);
  const Contraction contraction = contractionOf(instruction);
  mapLanes(instruction, registers,
           [&](unsigned i) { return floatBinary(op, format, mode, a[i], b[i], contraction); });
}

void convertLanes(const FloatMode& mode, const Instruction& instruction, const Registers& registers) {
  Conversion conversion{instruction.from.scalar, instruction.type.scalar};
  if (instruction.variant != 0) conversion.rounding = static_cast<Rounding>(instruction.variant - 1);
  conversion.ofProduct = (instruction.flags & ir::kOfProduct) != 0;
  conversion.ofStorage = (instruction.flags & ir::kKeepsSubnormals) != 0;
  FloatMode effective = mode;
  if (conversion.ofStorage) {
    effective.f16 =
        mode.embedded ? FormatSupport{.mayFlush = true, .truncates = mode.f32.truncates} : FormatSupport{};
  }
  const Lane* a = registers.in(instruction.a);
  mapLanes(instruction, registers, [&](unsigned i) { return convert(conversion, effective, a[i]); });
}

void selectLanes(const Instruction& instruction, const Registers& registers) {
  const Lane *condition = registers.in(instruction.a), *a = registers.in(instruction.b),
             *b = registers.in(instruction.c);
  const unsigned step = instruction.from.lanes > 1 ? 1 : 0;
  mapLanes(instruction, registers,
           [&](unsigned i) { return chooseValue(instruction.type.scalar, condition[i * step], a[i], b[i]); });
}

void extractLane(const Instruction& instruction, const Registers& registers) {
  const Lane *vector = registers.in(instruction.a), &index = *registers.in(instruction.b);
  const auto named = lanesNamed(index, static_cast<Scalar>(instruction.c), instruction.from.lanes);
  if (!named) stopAtLaneIndex(index);
  Lane result = vector[named->lo];
  for (uint64_t i = named->lo + 1; i <= named->hi; ++i)
    result = joinValues(instruction.type.scalar, result, vector[i]);
  *registers.out(instruction.result) = result;
}

void insertLane(const Instruction& instruction, const Registers& registers) {
  const Lane *vector = registers.in(instruction.a), &value = *registers.in(instruction.b),
             &index = *registers.in(instruction.c);
  const auto named = lanesNamed(index, instruction.from.scalar, instruction.type.lanes);
  if (!named) stopAtLaneIndex(index);
  mapLanes(instruction, registers, [&](unsigned i) {
    if (i < named->lo || i > named->hi) return vector[i];
    return named->lo == named->hi ? value : joinValues(instruction.type.scalar, vector[i], value);
  });
}

void repack(bool keepsBytes, const Instruction& instruction, const Registers& registers) {
  const unsigned fromWidth = bytesOf(instruction.from.scalar), toWidth = bytesOf(instruction.type.scalar);
  const Lane* a = registers.in(instruction.a);
  mapLanes(instruction, registers, [&](unsigned i) {
    std::array<Lane, 8> bytes;
    for (unsigned k = 0; k < toWidth; ++k) {
      const unsigned at = i * toWidth + k;
      bytes[k] = at / fromWidth < instruction.from.lanes
                     ? byteOf(a[at / fromWidth], fromWidth, at % fromWidth)
                     : Lane::voided(Cause::Padding);
    }
    const Lane lane = fromBytes(std::span(bytes).first(toWidth));
    return keepsBytes || lane.isVoid() ? lane : Lane::unknown(Cause::ImplementationDefined);
  });
}

void requireBool(Lane& loaded) {
  if (loaded.isVoid() || unsignedBounds(8, loaded).hi <= 1) return;
  if (loaded.isExact()) stop(Problem::UndefinedOperation, "a bool holds " + std::to_string(loaded.bits));
  loaded = Lane::voided(Cause::PossiblyUndefined);
}

void requireDefinedArgument(const Lane* lanes, unsigned count) {
  const auto hasNoValue = [](const Lane& lane) {
    return lane.isVoid() && (lane.cause == Cause::Uninitialised || lane.cause == Cause::UndefinedConstant);
  };
  if (std::all_of(lanes, lanes + count, hasNoValue)) stopAtInexact(lanes[0], "a call");
}

uint64_t callBuiltin(LaunchState& state, const ir::Function& function, const Instruction& instruction,
                     const Registers& registers) {
  const ir::BuiltinCall& call = state.program.builtinCalls[instruction.detail];
  const std::vector<ir::Operand>& operands = function.lists[instruction.a];
  std::array<const Lane*, 8> arguments{};
  for (size_t i = 0; i < operands.size(); ++i) {
    arguments[i] = registers.in(operands[i]);
    requireDefinedArgument(arguments[i], call.signature.parameters[i].lanes);
  }
  const std::span result(registers.out(instruction.result), call.signature.result.lanes);
  std::span<Lane> second;
  if (call.signature.secondResult)
    second = {registers.out(instruction.b), call.signature.secondResult->lanes};
  withPracticalBounds(state, result, second, [&](const FloatMode& mode) {
    evaluateInExpression(*call.builtin, {call.signature, mode, std::span(arguments).first(operands.size()),
                                         result.data(), second.data()});
  });
  for (const std::span<Lane> lanes : {std::span<Lane>(result), second})
    stampOrigins(lanes.data(), lanes.size(), instruction.location);

  const ValueType widest = operands.empty() ? call.signature.result : call.signature.parameters.back();
  const bool isMath = call.builtin->section == builtins::Section::Math;
  return uint64_t{widest.lanes} * (!isMath ? 2 : call.signature.result.scalar == Scalar::F64 ? 32 : 8);
}

}  // namespace clv::machine
