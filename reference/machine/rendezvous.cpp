#include "reference/machine/rendezvous.h"

#include <algorithm>
#include <set>

#include "reference/machine/interpreter.h"
#include "reference/machine/pointers.h"
#include "reference/machine/queries.h"

namespace clv::machine {
namespace {

using builtins::Scope;
using ir::Instruction;
using ir::Op;

bool isWaiting(const WorkItem& item) { return item.state == WorkItem::State::Waiting; }

Scope scopeOf(const ir::Program& program, const Instruction& instruction) {
  if (instruction.op == Op::Barrier) return static_cast<Scope>(instruction.variant);
  if (instruction.op == Op::Collective) return program.collectiveCalls[instruction.detail].collective->scope;
  return Scope::WorkGroup;
}

// At one instruction, through the same calls, and in the same round of every loop around them.
bool waitsWith(const WorkItem& item, const WorkItem& leader) {
  if (!isWaiting(item)) return false;
  const Workspace &own = *item.workspace, &leaders = *leader.workspace;
  if (own.frames.size() != leaders.frames.size()) return false;
  for (size_t depth = 0; depth < own.frames.size(); ++depth) {
    const Frame &frame = own.frames[depth], &other = leaders.frames[depth];
    if (frame.function != other.function || frame.next != other.next) return false;
    for (uint32_t loop : frame.function->loopsAround[frame.block]) {
      if (own.loopRounds[loop] != leaders.loopRounds[loop]) return false;
    }
  }
  return true;
}

[[noreturn]] void stopAtAbsentee(const WorkItem& absent, const WorkItem& leader) {
  Note note{"this work-item finishes without reaching it", 0, absent.globalId};
  if (isWaiting(absent)) {
    const bool sameInstruction = &absent.frame().current() == &leader.frame().current();
    note.message = sameInstruction ? "this work-item reaches it in another round or call"
                                   : "this work-item waits here instead";
    note.location = absent.frame().current().location;
  }
  throw Finding{
      .problem = Problem::Divergence, .message = "not every member of the group arrives", .note = note};
}

}  // namespace

void Rendezvous::release(std::span<WorkItem> group) {
  const auto waitsForSubGroup = [&](const WorkItem& item) {
    return isWaiting(item) && scopeOf(state_.program, item.frame().current()) == Scope::SubGroup;
  };
  auto leader = std::find_if(group.begin(), group.end(), waitsForSubGroup);
  const bool wholeGroup = leader == group.end();
  if (wholeGroup) leader = std::find_if(group.begin(), group.end(), isWaiting);
  try {
    if (wholeGroup) return meet(group, *leader);
    const size_t size = requireSubGroupSize(state_.invocation), first = leader->subGroup * size;
    meet(group.subspan(first, std::min(size, group.size() - first)), *leader);
  } catch (Finding& finding) {
    locate(finding, *leader);
    throw;
  }
}

void Rendezvous::meet(std::span<WorkItem> members, const WorkItem& leader) {
  const Instruction& instruction = leader.frame().current();
  const bool needsEveryMember =
      instruction.op != Op::Collective ||
      state_.program.collectiveCalls[instruction.detail].collective->needsEveryMember;
  for (const WorkItem& member : members) {
    if (waitsWith(member, leader)) continue;
    if (needsEveryMember) stopAtAbsentee(member, leader);
    if (isWaiting(member) && scopeOf(state_.program, member.frame().current()) == Scope::SubGroup)
      stop(Problem::Undecided, "which work-items are active together may differ between drivers");
  }
  state_.memory.setLocation(instruction.location);
  state_.result.steps += members.size();
  switch (instruction.op) {
    case Op::Barrier: fence(members, instruction); break;
    case Op::Collective: evaluateCollective(members, leader); break;
    case Op::AsyncCopy: copyAsync(members, instruction); break;
    default: waitForEvents(members, instruction);
  }
  std::vector<const WorkItem*> released;
  for (WorkItem& member : members) {
    if (!isWaiting(member) || &member.frame().current() != &instruction) continue;
    member.state = WorkItem::State::Ready;
    released.push_back(&member);
  }
  if (state_.tracer) state_.tracer->meet(released);
}

Lane Rendezvous::uniform(std::span<WorkItem> members, ir::Operand operand, const char* what) const {
  const Lane first = *Registers(state_.program, members[0]).in(operand);
  for (const WorkItem& member : members) {
    const Lane& lane = *Registers(state_.program, member).in(operand);
    if (lane.kind != Kind::Pointer) requireExact(lane, what);
    if (lane.kind != first.kind || lane.bits != first.bits ||
        (!lane.isExact() && lane.origin != first.origin)) {
      throw Finding{.problem = Problem::Divergence,
                    .message = std::string(what) + " differs between work-items",
                    .note = Note{"this work-item gives another", 0, member.globalId}};
    }
  }
  return first;
}

void Rendezvous::fence(std::span<WorkItem> members, const Instruction& instruction) {
  const uint64_t flags = uniform(members, instruction.a, "a barrier's fence").bits;
  if (flags > (ir::kLocalFence | ir::kGlobalFence | ir::kImageFence))
    stop(Problem::UndefinedOperation, "a barrier has the unknown flags " + std::to_string(flags));
  std::optional<uint32_t> subGroup;
  if (scopeOf(state_.program, instruction) == Scope::SubGroup) subGroup = members[0].subGroup;
  state_.timeline.fence(flags, subGroup);
}

void Rendezvous::evaluateCollective(std::span<WorkItem> members, const WorkItem& leader) {
  const Instruction& instruction = leader.frame().current();
  const ir::CollectiveCall& call = state_.program.collectiveCalls[instruction.detail];
  std::vector<builtins::Member> parts(members.size());
  for (size_t i = 0; i < members.size(); ++i) {
    if (!waitsWith(members[i], leader)) continue;
    const Registers registers(state_.program, members[i]);
    for (ir::Operand operand : leader.frame().function->code->lists[instruction.a])
      parts[i].arguments.push_back(registers.in(operand));
    parts[i].result = registers.out(instruction.result);
  }
  const std::optional<std::string> complaint = call.collective->evaluate(
      {call.signature, state_.program.floats, parts, leader.group->size, state_.invocation.subGroupSize});
  if (complaint) stop(Problem::UndefinedOperation, call.collective->name + ": " + *complaint);
  for (const builtins::Member& part : parts) {
    if (part.result != nullptr) stampOrigins(part.result, call.signature.result.lanes, instruction.location);
  }
}

void Rendezvous::copyAsync(std::span<WorkItem> members, const Instruction& instruction) {
  const std::vector<ir::Operand>& operands = members[0].frame().function->code->lists[instruction.detail];
  std::array<Lane, 6> arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = uniform(members, operands[i], "an argument of an async copy");
    // The copy belongs to no work-item's calls.
    leaveRestrictScopes(members[0].workspace->restrictScopes, state_.restricts.kernelScopes().size(),
                        arguments[i]);
  }
  const auto& [to, from, count, toStride, fromStride, given] = arguments;
  if (toStride.bits == 0 || fromStride.bits == 0)
    stop(Problem::UndefinedOperation, "an async copy has no stride");

  const uint64_t event = given.bits != 0 ? given.bits : ++lastEvent_;
  pending_.push_back({event, state_.timeline.beginCopy(), instruction.location});
  const int64_t bytes = bytesOf(instruction.from.scalar) * instruction.from.lanes;
  for (uint64_t i = 0; i < count.bits; ++i) {
    state_.memory.copy(offsetPointer(to, Lane::exact(i * toStride.bits), 64, bytes),
                       offsetPointer(from, Lane::exact(i * fromStride.bits), 64, bytes), bytes, bytes);
    state_.result.steps += 2 + state_.memory.takeSteps();
  }
  for (WorkItem& member : members) {
    if (instruction.result != ir::kNoOperand)
      *Registers(state_.program, member).out(instruction.result) = Lane::exact(event);
    if (count.bits == 0 || member.active) continue;
    member.active = true;
    ++state_.result.activeWorkItems;
  }
}

void Rendezvous::waitForEvents(std::span<WorkItem> members, const Instruction& instruction) {
  const auto count = signExtend(uniform(members, instruction.a, "the number of events").bits, 32);
  std::set<uint64_t> firstEvents;
  for (const WorkItem& member : members) {
    std::set<uint64_t> events;
    state_.timeline.resume(member.number, member.subGroup);
    const Lane& list = *Registers(state_.program, member).in(instruction.b);
    for (int64_t i = 0; i < count; ++i) {
      Lane event;
      state_.memory.load(offsetPointer(list, Lane::exact(i), 64, bytesOf(instruction.from.scalar)),
                         {instruction.from.scalar, 1}, {}, &event);
      if (requireExact(event, "an event") == 0) stop(Problem::UndefinedOperation, "waiting for a null event");
      std::erase_if(pending_, [&](const PendingCopy& copy) {
        if (copy.event == event.bits) state_.timeline.finishCopy(copy.slice);
        return copy.event == event.bits;
      });
      events.insert(event.bits);
    }
    if (&member == members.data()) firstEvents = events;
    if (events != firstEvents) {
      throw Finding{.problem = Problem::Divergence,
                    .message = "the events to wait for differ between work-items",
                    .note = Note{"this work-item gives others", 0, member.globalId}};
    }
  }
}

void Rendezvous::endGroup() {
  if (pending_.empty()) return;
  throw Finding{.problem = Problem::UndefinedOperation,
                .message = "the kernel ends without waiting for an async copy",
                .location = pending_.front().location,
                .function = state_.kernel.kernel.function};
}

}  // namespace clv::machine
