#include "reference/machine/atomics.h"

#include "reference/machine/pointers.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::machine {
namespace {

using ir::AtomicOp;

constexpr uint64_t kWorkItemScope = 0, kWorkGroupScope = 1, kSubGroupScope = 4;

constexpr int widthOfScope(uint64_t scope) {
  return scope == kWorkItemScope ? 0 : scope == kSubGroupScope ? 1 : scope == kWorkGroupScope ? 2 : 3;
}

// Updates of one family either commute, or each leave a value that does not depend on the old one.
AtomicOp familyOf(AtomicOp op) {
  if (op == AtomicOp::Sub) return AtomicOp::Add;
  return op == AtomicOp::Store || op == AtomicOp::CompareExchange ? AtomicOp::Exchange : op;
}

bool computesFloat(const ir::Instruction& instruction) {
  return isFloat(instruction.type.scalar) && static_cast<AtomicOp>(instruction.variant) >= AtomicOp::Add;
}

Lane combine(AtomicOp op, Scalar type, const Lane& old, const Lane& value) {
  const unsigned bits = bitsOf(type);
  const IntPredicate less = isSignedInt(type) ? IntPredicate::SLt : IntPredicate::ULt;
  switch (op) {
    case AtomicOp::Add: return intBinary(IntOp::Add, bits, old, value);
    case AtomicOp::Sub: return intBinary(IntOp::Sub, bits, old, value);
    case AtomicOp::And: return intBinary(IntOp::And, bits, old, value);
    case AtomicOp::Or: return intBinary(IntOp::Or, bits, old, value);
    case AtomicOp::Xor: return intBinary(IntOp::Xor, bits, old, value);
    case AtomicOp::Min: return choose(type, intCompare(less, bits, old, value), old, value);
    case AtomicOp::Max: return choose(type, intCompare(less, bits, old, value), value, old);
    default: return value;
  }
}

}  // namespace

void Atomics::Meeting::add(const ir::Instruction& instruction, uint64_t scope) {
  if (widthOfScope(scope) < widthOfScope(narrowestScope)) narrowestScope = scope;
  const auto op = static_cast<AtomicOp>(instruction.variant);
  if (op == AtomicOp::Load) return;
  const bool typeMatters = op == AtomicOp::Min || op == AtomicOp::Max || computesFloat(instruction);
  const Scalar updated =
      typeMatters ? instruction.type.scalar : unsignedOfBits(bitsOf(instruction.type.scalar));
  mixed |= family && (family != familyOf(op) || type != updated);
  family = familyOf(op);
  type = updated;
}

void Atomics::attend(const Place& place, const ir::Instruction& instruction, uint64_t scope, Order& order) {
  const Object& object = memory_.object(place.first);
  History& history = histories_[place];
  Meeting &near = history.sinceBarrier, &far = history.acrossGroups;
  const auto isOver = [&](SliceId slice) {
    return !timeline_.isInThisGroup(slice) || timeline_.isFencedOff(slice, object);
  };
  if (isOver(near.first) && isOver(near.last)) near = {.first = timeline_.now(), .last = timeline_.now()};
  if (far.first == 0 || object.space == ir::Space::Local) far = {.first = timeline_.now()};
  near.add(instruction, scope);
  far.add(instruction, scope);

  far.crowded = !timeline_.isInThisGroup(far.first);
  bool tooNarrow = far.crowded && far.family && widthOfScope(far.narrowestScope) < widthOfScope(kDeviceScope);
  for (SliceId other : {near.first, near.last}) {
    if (timeline_.happensBeforeNow(other, object)) continue;
    near.crowded = true;
    const uint64_t needed = timeline_.isInThisSubGroup(other) ? kSubGroupScope : kWorkGroupScope;
    tooNarrow |= near.family && widthOfScope(near.narrowestScope) < widthOfScope(needed);
  }
  near.last = timeline_.now();
  if (tooNarrow) {
    stop(Problem::Race, "the scope of an atomic on `" + std::string(object.name) +
                            "` leaves out a work-item that also uses it");
  }

  for (const Meeting* meeting : {&near, &far}) {
    if (!meeting->crowded || !meeting->family) continue;
    order.crowded = true;
    order.mixed |= meeting->mixed;
    if (contended_.insert(place).second) needsAnotherRun_ |= history.valueSeen;
  }
  history.valueSeen |= (instruction.flags & ir::kResultUsed) != 0 ||
                       static_cast<AtomicOp>(instruction.variant) == AtomicOp::CompareExchange;
  order.contended |= contended_.contains(place);
}

RunningSum* Atomics::sumAt(const Lane& address, const ir::Instruction& instruction) {
  const ir::Pointer pointer = ir::pointerOf(address);
  if (!takesOneOrder_ || pointer.alternatives > 0) return nullptr;
  std::optional<RunningSum>& sum = histories_[{ir::objectOf(address), pointer.offset}].sum;
  if (!sum && (instruction.flags & ir::kExchangesFloat) != 0) sum.emplace(formatOf(instruction.type.scalar));
  return sum ? &*sum : nullptr;
}

Lane Atomics::updateFloat(const ir::Instruction& instruction, const AtomicOperands& operands,
                          const FloatMode& mode, const Lane& old, bool isCrowded) {
  const auto op = static_cast<AtomicOp>(instruction.variant);
  const ir::Pointer pointer = ir::pointerOf(operands.address);
  // A sum cannot keep a term that it only may have.
  if (familyOf(op) == AtomicOp::Add && (pointer.alternatives > 0 || memory_.forkDepth() > 0) && !old.isVoid())
    return Lane::unknown(Cause::AtomicOrder, instruction.location);
  Lane next = histories_[{ir::objectOf(operands.address), pointer.offset}].floats.apply(
      op, instruction.type.scalar, mode, old, operands.value, isCrowded);
  if (isOpaque(next) && next.origin == 0) next.origin = instruction.location;
  return next;
}

void Atomics::execute(const ir::Instruction& instruction, const AtomicOperands& operands,
                      const FloatMode& mode, Lane* result) {
  const auto op = static_cast<AtomicOp>(instruction.variant);
  const ValueType type{instruction.type.scalar, 1};
  const AccessStyle style{.alignment = bytesOf(type.scalar), .atomic = true};
  sawOrdering_ |= (instruction.flags & ir::kOrdersMemory) != 0;

  Lane held;
  memory_.load(operands.address, type, style, &held);
  RunningSum* sum = sumAt(operands.address, instruction);
  const Lane old = sum != nullptr ? sum->typicalOf(held) : held;
  const ir::Pointer pointer = ir::pointerOf(operands.address);
  Order order;
  for (int alternative = 0; alternative <= pointer.alternatives; ++alternative)
    attend({ir::objectOf(operands.address), pointer.offset + alternative * pointer.stride}, instruction,
           operands.scope, order);
  if (hasUnseenGroups && memory_.object(ir::objectOf(operands.address)).space == ir::Space::Global)
    order = {.contended = true, .crowded = true, .mixed = true};
  const bool usesOldValue = (instruction.flags & ir::kResultUsed) != 0 || op == AtomicOp::CompareExchange;
  dependsOnOrder |= (order.contended && usesOldValue) || order.mixed;
  const bool isContended = order.contended, isCrowded = order.crowded;
  if (takesOneOrder_ && (usesOldValue || order.mixed)) order = {};
  const Lane unordered = old.isVoid() ? old : Lane::unknown(Cause::AtomicOrder, instruction.location);
  const Lane seen = order.contended ? unordered : old;

  Lane next = computesFloat(instruction) ? updateFloat(instruction, operands, mode, held, isCrowded)
                                         : combine(op, type.scalar, old, operands.value);
  Lane stored = Lane::exact(1);
  if (op == AtomicOp::CompareExchange) {
    stored = intCompare(IntPredicate::Eq, bitsOf(type.scalar), seen, operands.expected);
    if (isFloat(type.scalar) && mode.waivers.has(Contested::FloatCompareExchange))
      stored = join(Scalar::Bool, stored,
                    floatCompare(kEqual, formatOf(type.scalar), mode, seen, operands.expected));
    if ((instruction.flags & ir::kWeak) != 0 && !takesOneOrder_)
      stored = join(Scalar::Bool, stored, Lane::exact(0));
    next = choose(type.scalar, stored, operands.value, old);
  }
  if (order.mixed) {
    next = unordered;
  } else if (order.crowded && familyOf(op) == AtomicOp::Exchange) {
    next = joinValues(type.scalar, old, next);
  }
  if (sum != nullptr && next == old) {
    next = held;
  } else if (sum != nullptr && (instruction.flags & ir::kExchangesFloat) != 0) {
    next = sum->replaceBy(next, isContended);
  }
  if (op != AtomicOp::Load) memory_.store(operands.address, type, style, &next);

  if (result == nullptr) return;
  result[0] = seen;
  if ((instruction.flags & ir::kTellsSuccess) != 0) result[1] = stored;
}

}  // namespace clv::machine
