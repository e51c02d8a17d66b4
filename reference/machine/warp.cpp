// A warp's control flow. warp_operations.cpp has the other instructions.
#include "reference/machine/warp.h"

#include <algorithm>

#include "reference/program/control_flow.h"

namespace clv::machine {

using ir::Instruction;
using ir::Op;

bool mayUseWarps(const LaunchState& state) {
  const PreparedKernel& kernel = state.kernel;
  // A warp could hide that one of two racing stores differs.
  return !(state.isCautious || state.invocation.order || state.invocation.focus ||
           state.races.sameValueRace || kernel.hasRestrict || !state.restricts.kernelScopes().empty() ||
           state.overlaps.hasAny() || kernel.hasPromises || kernel.hasUnorderedAccesses ||
           kernel.mayFoldChoices);
}

uint64_t Warp::run(std::span<WorkItem> items) {
  items_ = items;
  state_.hasUsedWarps = true;
  const uint64_t stepsBefore = state_.result.steps;
  if (state_.tracer) state_.memory.stopObserving(*state_.tracer);
  begin();
  uint64_t instructions = 0;
  for (; !strands_.empty(); ++instructions) {
    Strand& strand = strands_.back();
    select(strand);
    if (step(strand.function->shortSteps[strand.next++])) continue;
    --strand.next;
    dissolve();
  }
  if (state_.tracer) state_.memory.observe(*state_.tracer);
  state_.result.stepsInWarps += state_.result.steps - stepsBefore;
  return instructions;
}

void Warp::begin() {
  const PreparedFunction& entry = *items_.front().frame().function;
  Strand& all = strands_.emplace_back(Strand{.function = &entry});
  for (size_t member = 0; member < items_.size(); ++member) all.members.push_back(member);
  columns_.clear(items_.size());
  edges_.resize(items_.size());
  isEveryItemActive_ = false;
  select(all);
  for (const ir::FunctionParameter& parameter : entry.code->parameters) {
    for (ir::Operand operand = parameter.first; operand < parameter.first + parameter.type.lanes; ++operand) {
      columns_.setLanes(operand, [&](unsigned member, Lane& lane) {
        lane = items_[member].workspace->registers[entry.firstRegister + operand];
      });
    }
  }
  beginSlices();
}

void Warp::beginSlices() {
  for (WorkItem& item : items_) item.slice = state_.timeline.resume(item.number, item.subGroup);
}

void Warp::addFrames(size_t strand, Workspace& workspace) const {
  const Strand& own = strands_[strand];
  if (own.caller != kNoCaller) addFrames(own.caller, workspace);
  workspace.frames.push_back({own.function, own.block, own.next});
}

void Warp::dissolve() {
  std::vector<bool> isPlaced(items_.size());
  for (size_t strand = strands_.size(); strand-- > 0;) {
    for (const uint16_t member : strands_[strand].members) {
      if (isPlaced[member]) continue;
      isPlaced[member] = true;
      Workspace& workspace = *items_[member].workspace;
      workspace.frames.clear();
      addFrames(strand, workspace);
      for (size_t i = 0; const Column& column : columns_.all()) {
        if (column.form != Column::Form::Unset) column.copyTo(workspace.registers[i], member);
        ++i;
      }
      // What it did in the warp went untraced.
      workspace.sources.clear();
      workspace.decisions.clear();
    }
  }
  strands_.clear();
}

void Warp::spend(uint64_t stepsForEach) {
  state_.result.steps += stepsForEach * columns_.members().size() + state_.memory.takeSteps();
  interpreter_.checkBudget();
}

bool Warp::step(const ShortStep& step) {
  const Instruction& instruction = *step.instruction;
  switch (instruction.op) {
    case Op::Jump:
    case Op::Branch:
    case Op::Switch: return branch(instruction);
    case Op::Return: return leave(instruction);
    case Op::Barrier: return passBarrier(instruction);
    case Op::Call:
      if (!mayEnter(state_.kernel.functions[instruction.detail], 0)) return false;
      call(instruction);
      return true;
    case Op::Query:
    case Op::ImageRead:
    case Op::ImageWrite:
    case Op::ImageQuery: break;
    default:
      if (instruction.op > Op::SpaceOf) return false;
  }
  operate(step);
  spend(1 + instruction.type.lanes / 2);
  return true;
}

// The tracer must get to see each block.
bool Warp::mayEnter(const PreparedFunction& function, uint32_t block) const {
  return !state_.tracer || state_.result.reachedBlocks[function.firstBlock + block];
}

void Warp::copyPhis(const Strand& strand, uint32_t edge) {
  const std::vector<ir::LaneCopy>& copies = strand.function->code->edges[edge].copies;
  if (strand.function->copiesInterfere[edge] == 0) {
    for (const ir::LaneCopy copy : copies) columns_.copy(copy.to, columns_.in(copy.from));
    return;
  }
  phis_.resize(std::max(phis_.size(), copies.size()));
  for (size_t i = 0; i < copies.size(); ++i) phis_[i] = columns_.in(copies[i].from);
  for (size_t i = 0; i < copies.size(); ++i) columns_.copy(copies[i].to, phis_[i]);
}

void Warp::takeEdge(Strand strand, uint32_t edge) {
  const PreparedFunction& function = *strand.function;
  select(strand);
  copyPhis(strand, edge);
  spend(1 + function.code->edges[edge].copies.size() / 8);
  if (!function.loopSteps.empty() && function.loopSteps[edge].loop != kNoLoop)
    columns_.forEach(
        [&](unsigned member) { items_[member].workspace->countRound(function.loopSteps[edge]); });
  strand.block = function.code->edges[edge].block;
  strand.next = function.code->blocks[strand.block].start;
  state_.result.reachedBlocks[function.firstBlock + strand.block] = true;
  if (strand.block != strand.until) strands_.push_back(std::move(strand));
}

bool Warp::branch(const Instruction& instruction) {
  Strand& strand = strands_.back();
  const ir::Function& code = *strand.function->code;
  static const Column kNoCondition;
  const Column& condition = instruction.op == Op::Jump ? kNoCondition : columns_.in(instruction.a);
  const LaneRow row = columns_.rowOf(condition, 0);
  std::vector<uint32_t>& taken = taken_;
  taken.clear();
  for (const uint16_t member : columns_.members().first(condition.isUniform() ? 1 : strand.members.size())) {
    if (!row[member].isExact()) return false;
    const uint32_t edge = edges_[member] = ir::edgeTaken(code, instruction, row[member].bits);
    if (std::ranges::count(taken, edge) > 0) continue;
    if (!mayEnter(*strand.function, code.edges[edge].block)) return false;
    taken.push_back(edge);
  }
  const uint32_t join = taken.size() == 1 ? strand.until : code.blocks[strand.block].join;
  if (join != strand.until && join == ir::kNoBlock) return false;

  Strand whole = std::move(strand);
  strands_.pop_back();
  if (taken.size() == 1) {
    takeEdge(std::move(whole), taken.front());
    return true;
  }
  if (join != whole.until)
    strands_.push_back(
        {whole.members, whole.function, join, code.blocks[join].start, whole.until, whole.caller});
  for (const uint32_t edge : taken) {
    Strand side{.function = whole.function, .until = join, .caller = whole.caller};
    std::ranges::copy_if(whole.members, std::back_inserter(side.members),
                         [&](uint16_t member) { return edges_[member] == edge; });
    takeEdge(std::move(side), edge);
  }
  return true;
}

void Warp::call(const Instruction& instruction) {
  const size_t caller = strands_.size() - 1;
  const PreparedFunction& callee = state_.kernel.functions[instruction.detail];
  const std::vector<ir::Operand>& operands = strands_[caller].function->code->lists[instruction.a];
  spend(1 + instruction.type.lanes / 2);
  strands_.push_back({.members = strands_[caller].members, .function = &callee, .caller = caller});
  for (size_t i = 0; const ir::FunctionParameter& parameter : callee.code->parameters) {
    const ir::Operand operand = operands[i++];
    select(strands_[caller]);
    requireValue(operand, parameter.type.lanes);
    const Column* argument = &columns_.in(operand);
    select(strands_.back());
    for (unsigned lane = 0; lane < parameter.type.lanes; ++lane)
      columns_.copy(parameter.first + lane, argument[lane]);
  }
  state_.result.reachedBlocks[callee.firstBlock] = true;
}

bool Warp::leave(const Instruction& instruction) {
  const Strand& ended = strands_.back();
  const Column* value = instruction.type.lanes > 0 ? &columns_.in(instruction.a) : nullptr;
  const auto isMissing = [&](uint16_t member) { return value->at(member).cause == Cause::MissingReturn; };
  if (ended.until != ir::kNoBlock || (value != nullptr && std::ranges::any_of(ended.members, isMissing)))
    return false;
  spend(1 + instruction.type.lanes / 2);
  for (const uint16_t member : ended.members) {
    WorkItem& item = items_[member];
    for (size_t i = 0; i < ended.function->code->variables.size(); ++i)
      state_.memory.end(item.workspace->firstVariable + ended.function->firstVariable + i);
    if (ended.caller != kNoCaller) continue;
    item.workspace->frames.clear();
    item.state = WorkItem::State::Finished;
  }
  if (ended.caller != kNoCaller && value != nullptr) {
    const Strand& caller = strands_[ended.caller];
    const ir::Operand result = caller.function->code->code[caller.next - 1].result;
    columns_.select(*caller.function, ended.members);
    for (unsigned lane = 0; result != ir::kNoOperand && lane < instruction.type.lanes; ++lane)
      columns_.copy(result + lane, value[lane]);
  }
  strands_.pop_back();
  return true;
}

bool Warp::passBarrier(const Instruction& instruction) {
  const Column& flags = columns_.in(instruction.a);
  if (columns_.members().size() != items_.size() || !flags.isUniform() || !flags.isPlain() ||
      flags.common.bits > (ir::kLocalFence | ir::kGlobalFence | ir::kImageFence) ||
      static_cast<builtins::Scope>(instruction.variant) != builtins::Scope::WorkGroup)
    return false;
  const auto isInSameRound = [&](const WorkItem& item) {
    return item.workspace->loopRounds == items_.front().workspace->loopRounds;
  };
  if (!std::ranges::all_of(items_, isInSameRound)) return false;
  spend(2);
  state_.timeline.fence(flags.common.bits, std::nullopt);
  beginSlices();
  return true;
}

}  // namespace clv::machine
