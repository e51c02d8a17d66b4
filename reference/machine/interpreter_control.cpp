// The interpreter's loop and its control flow: edges, calls, and branches that it must follow both ways.
#include <algorithm>

#include "reference/machine/interpreter.h"
#include "reference/machine/narrowing.h"
#include "reference/machine/pointers.h"
#include "reference/machine/value_operations.h"
#include "reference/numeric/lane_ops.h"
#include "reference/program/control_flow.h"

namespace clv::machine {
namespace {

using ir::Instruction;
using ir::Op;

constexpr unsigned kMaxOpenForks = 48, kForksToSettle = 8;

std::vector<uint32_t> possibleEdges(const ir::SwitchTable& table, const Lane& value, Scalar type) {
  const Bounds<uint64_t> bounds = unsignedBounds(bitsOf(type), value);
  std::vector<uint32_t> edges;
  for (const ir::SwitchTable::Case& entry : table.cases) {
    if (entry.value >= bounds.lo && entry.value <= bounds.hi) edges.push_back(entry.edge);
  }
  if (edges.empty() || edges.size() - 1 < bounds.hi - bounds.lo) edges.push_back(table.defaultEdge);
  return edges;
}

}  // namespace

void Interpreter::selectFrame() {
  frame_ = &item_->workspace->frames.back();
  registers_ = Registers(state_.program, *item_);
  if (state_.tracer) state_.tracer->select(*item_);
}

void Interpreter::pushFrame(const PreparedFunction& function) {
  Workspace& workspace = *item_->workspace;
  workspace.frames.push_back({&function, 0, 0, static_cast<uint32_t>(workspace.restrictScopes.size()),
                              ++stretches_, state_.memory.births()});
  selectFrame();
  enterBlock(0);
}

inline bool Interpreter::hasReached(const Meeting& meeting) const {
  const std::vector<Frame>& frames = item_->workspace->frames;
  if (frames.empty()) return true;
  return frame_->block == meeting.block && frames.size() == meeting.depth &&
         frame_->next == frame_->function->code->blocks[meeting.block].start;
}

inline void Interpreter::enterBlock(uint32_t block) {
  frame_->block = block;
  frame_->next = frame_->function->code->blocks[block].start;
  if (state_.memory.forkDepth() == 0)
    state_.result.reachedBlocks[frame_->function->firstBlock + block] = true;
}

[[gnu::always_inline]] inline void Interpreter::takeEdge(uint32_t edge) {
  checkBudget();
  const PreparedFunction& function = *frame_->function;
  const std::vector<ir::LaneCopy>& copies = function.code->edges[edge].copies;
  const Registers registers = registers_;
  if (state_.tracer) state_.tracer->takeEdge(function.code->edges[edge]);
  if (function.copiesInterfere[edge] == 0) {
    for (const ir::LaneCopy copy : copies) *registers.out(copy.to) = *registers.in(copy.from);
  } else {
    if (phiValues_.size() < copies.size()) phiValues_.resize(copies.size());
    for (size_t i = 0; i < copies.size(); ++i) phiValues_[i] = *registers.in(copies[i].from);
    for (size_t i = 0; i < copies.size(); ++i) *registers.out(copies[i].to) = phiValues_[i];
  }
  state_.result.steps += copies.size() / 8;

  if (!function.loopSteps.empty() && function.loopSteps[edge].loop != kNoLoop)
    item_->workspace->countRound(function.loopSteps[edge]);
  const uint32_t target = function.code->edges[edge].block;
  if (target <= frame_->block) frame_->stretch = ++stretches_;
  enterBlock(target);
}

inline void Interpreter::loadOrStore(const Instruction& instruction) {
  Memory& memory = state_.memory;
  memory.setLocation(instruction.location);
  const AccessStyle style{std::max(instruction.detail, 1U), instruction.variant};
  const Lane& address = *registers_.in(instruction.a);
  if (instruction.op == Op::Store) {
    if (state_.choices.isActive()) state_.choices.watch(*frame_->function->code, instruction, registers_);
    memory.store(address, instruction.type, style, registers_.in(instruction.b));
  } else {
    memory.load(address, instruction.type, style, registers_.out(instruction.result));
    if ((instruction.flags & ir::kLoadsBool) != 0) requireBool(*registers_.out(instruction.result));
  }
  state_.result.steps += memory.takeSteps();
  checkBudget();
}

bool Interpreter::yieldsAfterAtomic(const Meeting& meeting) {
  const auto& [x, y, z] = item_->globalId;
  const uint64_t identity = (x + (y << 20) + (z << 40) + 1) * 0x9e3779b97f4a7c15;
  state_.result.shareOfAtomics += identity ^ identity >> 29;
  if (item_->turnsToYield == 0 || meeting.depth > 0) return false;
  --item_->turnsToYield;
  return true;
}

void Interpreter::runUntil(const Meeting& meeting) {
  for (;;) {
    const ShortStep* first = &frame_->function->shortSteps[frame_->next];
    const ShortStep* general =
        first->shortcut == Shortcut::None ? first : takeShortcuts(first, registers_, state_.program.floats);
    const Instruction& instruction = *general->instruction;
    frame_->next += general - first + 1;
    state_.result.steps += general - first + 1 + instruction.type.lanes / 2;
    Tracer* tracer = state_.tracer ? &*state_.tracer : nullptr;
    if (tracer != nullptr) {
      for (const ShortStep* step = first; step != general; ++step) tracer->follow(*step->instruction);
      if (instruction.op == Op::Branch || instruction.op == Op::Switch) tracer->branch(instruction);
    }
    switch (instruction.op) {
      case Op::Jump: takeEdge(instruction.detail); break;
      case Op::Branch:
        if (const Lane& condition = *registers_.in(instruction.a); condition.isExact()) {
          takeEdge(instruction.detail + (condition.bits != 0 ? 0 : 1));
          break;
        }
        [[fallthrough]];
      case Op::Switch: branch(instruction); break;
      case Op::Load:
      case Op::Store:
        loadOrStore(instruction);
        if (tracer != nullptr) tracer->follow(instruction);
        continue;
      case Op::Return: leave(instruction); break;
      case Op::Call: call(instruction); continue;
      case Op::Barrier:
      case Op::Collective:
      case Op::AsyncCopy:
      case Op::WaitEvents:
        if (state_.memory.forkDepth() > 0)
          stop(Problem::Undecided, "whether a barrier is reached may differ between drivers");
        item_->state = WorkItem::State::Waiting;
        return;
      default:
        execute(instruction);
        if (tracer != nullptr) tracer->follow(instruction);
        if (instruction.op == Op::Atomic && yieldsAfterAtomic(meeting)) return;
        continue;
    }
    if (hasReached(meeting)) return;
  }
}

void Interpreter::branch(const Instruction& instruction) {
  const Lane condition = *registers_.in(instruction.a);
  if (instruction.op == Op::Branch)
    return fork(condition, std::array{instruction.detail, instruction.detail + 1});
  const ir::SwitchTable& table = frame_->function->code->switches[instruction.detail];
  if (!condition.isExact()) return fork(condition, possibleEdges(table, condition, instruction.from.scalar));
  takeEdge(ir::edgeTaken(*frame_->function->code, instruction, condition.bits));
}

void Interpreter::fork(const Lane& condition, std::span<const uint32_t> edges) {
  if (edges.size() == 1 && !condition.isVoid()) return takeEdge(edges[0]);
  const uint32_t join = frame_->function->code->blocks[frame_->block].join;
  const unsigned depth = state_.memory.forkDepth();
  const bool isReview = state_.program.floats.waivers != Waivers{};
  if (condition.isVoid() || join == ir::kNoBlock || depth >= kMaxOpenForks + (isReview ? kForksToSettle : 0))
    stopAtInexact(condition, "a branch");
  const Meeting meeting{item_->workspace->frames.size(), join};
  if (depth < kMaxOpenForks) {
    followBothSides(edges, meeting);
  } else {
    const std::vector<uint32_t> fresh = edgesWithNews(edges);
    if (fresh.empty()) stopAtInexact(condition, "a branch");
    followBothSides(fresh, meeting);
  }
  enterBlock(join);
}

// For a loop whose end cannot be decided. What changes from one round to the next becomes unknown, and then a
// side that comes back to the state in which it began has no other results to add. Such a loop may never end,
// so this serves only to review a launch that has run.
std::vector<uint32_t> Interpreter::edgesWithNews(std::span<const uint32_t> edges) {
  const ir::Instruction& branch = frame_->current();
  const auto last = std::ranges::find(openSides_.rbegin(), openSides_.rend(), &branch, &OpenSide::branch);
  for (size_t i = 0; last != openSides_.rend() && i < last->registers.size(); ++i) {
    if (Lane& lane = *registers_.out(i); lane != last->registers[i] && !lane.isVoid())
      lane = Lane::unknown(Cause::WideSet, branch.location);
  }
  std::vector<uint32_t> fresh(edges.begin(), edges.end());
  state_.result.mayNotEnd |= std::erase_if(fresh, [&](uint32_t edge) {
                               return std::ranges::count(openSides_, sideFromHere(edge)) > 0;
                             }) > 0;
  return fresh;
}

Interpreter::OpenSide Interpreter::sideFromHere(uint32_t edge) const {
  const Lane* first = registers_.out(0);
  return {&frame_->current(), item_->workspace->frames.size(), edge, state_.memory.forkedChanges(),
          std::vector(first, first + frame_->function->code->registers.size())};
}

void Interpreter::followBothSides(std::span<const uint32_t> edges, const Meeting& meeting) {
  const bool isSettling = state_.memory.forkDepth() >= kMaxOpenForks;
  const auto follow = [&](uint32_t edge) {
    if (isSettling) openSides_.push_back(sideFromHere(edge));
    Narrowing narrowing(state_, *frame_, registers_);
    narrowing.assume(edge, [&](const Instruction& instruction) { execute(instruction); });
    takeEdge(edge);
    if (!hasReached(meeting)) runUntil(meeting);
    narrowing.undo();
    if (isSettling) openSides_.pop_back();
  };
  if (edges.size() == 1) return follow(edges[0]);

  const Frame atBranch = *frame_;
  const std::vector<uint64_t> loopRounds = item_->workspace->loopRounds;
  const std::vector<Scalar>& types = frame_->function->code->registers;
  const std::span<Lane> registers(registers_.out(0), types.size());
  std::vector<Lane> other(registers.begin(), registers.end());
  state_.result.steps += 8 + registers.size() / 4;

  state_.memory.beginFork();
  follow(edges[0]);
  state_.memory.switchToSecondSide();
  std::swap_ranges(registers.begin(), registers.end(), other.begin());
  *frame_ = atBranch;
  item_->workspace->loopRounds = loopRounds;
  followBothSides(edges.subspan(1), meeting);
  state_.memory.joinFork();

  for (size_t i = 0; i < registers.size(); ++i) {
    if (registers[i] == other[i]) continue;
    registers[i] = joinValues(types[i], registers[i], other[i]);
    stampOrigins(&registers[i], 1, atBranch.current().location);
  }
}

void Interpreter::call(const Instruction& instruction) {
  const Registers caller = registers_;
  const std::vector<ir::Operand>& operands = frame_->function->code->lists[instruction.a];
  const PreparedFunction& callee = state_.kernel.functions[instruction.detail];
  const std::vector<ir::FunctionParameter>& parameters = callee.code->parameters;
  for (size_t i = 0; i < parameters.size(); ++i)
    requireDefinedArgument(caller.in(operands[i]), parameters[i].type.lanes);
  checkBudget();  // a tree of calls can be exponential without a single loop

  if (state_.tracer) state_.tracer->call(instruction, callee);
  pushFrame(callee);
  for (size_t i = 0; i < parameters.size(); ++i) {
    Lane* parameter = registers_.out(parameters[i].first);
    std::copy_n(caller.in(operands[i]), parameters[i].type.lanes, parameter);
    if (parameters[i].isRestrict)
      enterRestrictScope(item_->workspace->restrictScopes, callee.waits, *parameter);
  }
}

void Interpreter::leave(const Instruction& instruction) {
  Workspace& workspace = *item_->workspace;
  const Frame ended = *frame_;
  const Registers callee = registers_;
  if (state_.memory.forkDepth() > 0 && workspace.frames.size() == 1)
    stop(Problem::Undecided, "the two sides of a branch that drivers may take either way never meet");
  for (size_t i = 0; i < ended.function->code->variables.size(); ++i)
    state_.memory.end(workspace.firstVariable + ended.function->firstVariable + i);
  if (state_.tracer) state_.tracer->leave(instruction);
  workspace.frames.pop_back();
  if (workspace.frames.empty()) {
    workspace.restrictScopes.resize(ended.restrictScopes);
    item_->state = WorkItem::State::Finished;
    return;
  }

  selectFrame();
  const Instruction& site = frame_->current();
  if (instruction.type.lanes > 0 && site.result != ir::kNoOperand) {
    Lane* result = registers_.out(site.result);
    std::copy_n(callee.in(instruction.a), instruction.type.lanes, result);
    if (result->isVoid() && result->cause == Cause::MissingReturn && (site.flags & ir::kResultUsed) != 0)
      stop(Problem::MissingReturn, "`" + ended.function->code->name + "` ends without returning a value");
    leaveRestrictScopes(workspace.restrictScopes, ended.restrictScopes, *result);
  }
  workspace.restrictScopes.resize(ended.restrictScopes);
}

}  // namespace clv::machine
