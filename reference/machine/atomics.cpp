#include "reference/machine/atomics.h"

#include "reference/machine/pointers.h"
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

Place placeOf(const Lane& address) { return {ir::objectOf(address), ir::pointerOf(address).offset}; }

}  // namespace

void Atomics::checkScope(Meeting& meeting, uint64_t scope, const Object& object) const {
  if (widthOfScope(scope) < widthOfScope(meeting.narrowestScope)) meeting.narrowestScope = scope;
  for (SliceId other : {meeting.first, meeting.last}) {
    if (timeline_.happensBeforeNow(other, object)) continue;
    const int needed = timeline_.isInThisSubGroup(other) ? 1 : timeline_.isInThisGroup(other) ? 2 : 3;
    if (widthOfScope(meeting.narrowestScope) < needed && meeting.family) {
      stop(Problem::Race, "the scope of an atomic on `" + std::string(object.name) +
                              "` leaves out a work-item that also uses it");
    }
  }
}

bool Atomics::attend(Meeting& meeting, const ir::Instruction& instruction, const AtomicOperands& operands) {
  const auto op = static_cast<AtomicOp>(instruction.variant);
  const Object& object = memory_.object(ir::objectOf(operands.address));
  const auto isOver = [&](SliceId slice) {
    return slice == 0 || timeline_.isFencedOff(slice, object) ||
           (object.space == ir::Space::Local && !timeline_.isInThisGroup(slice));
  };
  if (isOver(meeting.first) && isOver(meeting.last))
    meeting = {.first = timeline_.now(), .last = timeline_.now(), .valueSeen = meeting.valueSeen};

  if (op != AtomicOp::Load) {
    const bool ordering = op == AtomicOp::Min || op == AtomicOp::Max;
    const Scalar type = ordering ? instruction.type.scalar : unsignedOfBits(bitsOf(instruction.type.scalar));
    meeting.mixed |= meeting.family && (meeting.family != familyOf(op) || meeting.type != type);
    meeting.family = familyOf(op);
    meeting.type = type;
  }
  checkScope(meeting, operands.scope, object);
  meeting.crowded |=
      !timeline_.happensBeforeNow(meeting.first, object) || !timeline_.happensBeforeNow(meeting.last, object);
  meeting.last = timeline_.now();

  const Place place = placeOf(operands.address);
  if (meeting.crowded && meeting.family && contended_.insert(place).second)
    needsAnotherRun_ |= meeting.valueSeen;
  meeting.valueSeen |= (instruction.flags & ir::kResultUsed) != 0 || op == AtomicOp::CompareExchange;
  return contended_.contains(place);
}

void Atomics::execute(const ir::Instruction& instruction, const AtomicOperands& operands, Lane* result) {
  const auto op = static_cast<AtomicOp>(instruction.variant);
  const ValueType type{instruction.type.scalar, 1};
  const AccessStyle style{.alignment = bytesOf(type.scalar), .atomic = true};
  sawOrdering_ |= (instruction.flags & ir::kOrdersMemory) != 0;

  Lane old;
  memory_.load(operands.address, type, style, &old);
  const ir::Pointer pointer = ir::pointerOf(operands.address);
  bool contended = false, mixed = false, crowded = false;
  for (unsigned alternative = 0; alternative <= pointer.alternatives; ++alternative) {
    AtomicOperands single = operands;
    single.address =
        ir::pointerLane(ir::objectOf(operands.address),
                        {.offset = pointer.offset + static_cast<int32_t>(alternative * pointer.stride)});
    Meeting& meeting = meetings_[placeOf(single.address)];
    contended |= attend(meeting, instruction, single);
    mixed |= meeting.mixed;
    crowded |= meeting.crowded;
  }
  const Lane unordered = old.isVoid() ? old : Lane::unknown(Cause::AtomicOrder, instruction.location);
  const Lane seen = contended ? unordered : old;

  Lane next = combine(op, type.scalar, old, operands.value);
  Lane stored = Lane::exact(1);
  if (op == AtomicOp::CompareExchange) {
    stored = intCompare(IntPredicate::Eq, bitsOf(type.scalar), seen, operands.expected);
    if ((instruction.flags & ir::kWeak) != 0) stored = join(Scalar::Bool, stored, Lane::exact(0));
    next = choose(type.scalar, stored, operands.value, old);
  }
  if (crowded && mixed) {
    next = unordered;
  } else if (crowded && familyOf(op) == AtomicOp::Exchange) {
    next = joinValues(type.scalar, old, next);
  }
  if (op != AtomicOp::Load) memory_.store(operands.address, type, style, &next);

  if (result == nullptr) return;
  result[0] = seen;
  if ((instruction.flags & ir::kWeak) != 0) result[1] = stored;
}

}  // namespace clv::machine
