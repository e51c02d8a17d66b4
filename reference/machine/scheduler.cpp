#include "reference/machine/scheduler.h"

#include <algorithm>

namespace clv::machine {
namespace {

constexpr uint64_t kMaxLiveRegisters = 16'000'000;
constexpr uint64_t kWorkItemsToSetPace = 3;
constexpr size_t kNarrowestWarp = 4, kWidestWarp = 64, kMostLanesInWarp = 1 << 21, kMostBytesInWarp = 1 << 20;
// Later groups seldom do anything new.
constexpr uint64_t kMostTracedSteps = 1'000'000;

// Which of `count` takes its turn at `position`. Each factor is a prime beyond any count.
uint64_t turnOf(uint64_t position, uint64_t count, uint32_t order) {
  if (order <= 1) return order == 0 ? position : count - 1 - position;
  constexpr std::array<uint64_t, 2> kFactors{2'654'435'761, 3'266'489'917};
  return ((position + order) % count * kFactors[order % 2] + count / order) % count;
}

// After a single turn, a work-item that waits for an earlier one finds it standing still.
uint8_t turnsToYieldIn(uint32_t order) { return order <= 1 ? 0 : order % 2 == 0 ? 1 : 3; }

}  // namespace

void Scheduler::run() {
  const NDRange& range = state_.invocation.range;
  const uint64_t size = range.groupSize();
  state_.timeline.begin(
      [this, size](uint32_t number) { return workItemOf(shapeOf(number / size), number % size).globalId; });
  const std::vector<GroupRun>& sample = state_.invocation.sample;
  workItemsToRun_ = sample.empty() ? range.workItems() : 0;
  for (const GroupRun& run : sample) workItemsToRun_ += (run.end - run.begin) * size;
  if (sample.empty()) runGroups({0, range.groupCount()});
  for (const GroupRun& run : sample) runGroups(run);
}

void Scheduler::runGroups(GroupRun run) {
  const uint64_t size = state_.invocation.range.groupSize();
  for (uint64_t turn = run.begin; turn < run.end; turn += shapes_.size()) {
    stopTracingIfLong();
    // Where groups mean nothing to a kernel but their ids, small ones fill a warp together.
    const uint64_t together = !state_.kernel.hasGroupState && isTimeForWarps() ? kWidestWarp / size : 1;
    shapes_.resize(std::clamp<uint64_t>(together, 1, run.end - turn));
    state_.hasUsedWarps |= shapes_.size() > 1;
    members_.clear();
    for (uint64_t i = 0; i < shapes_.size(); ++i) {
      shapes_[i] = shapeOf(turn + i);
      for (uint64_t linear = 0; linear < shapes_[i].workItems(); ++linear)
        members_.emplace_back(workItemOf(shapes_[i], linear)).number = (turn + i) * size + linear;
    }
    if (state_.invocation.focus) keepToFocus();
    if (!members_.empty()) runGroup(members_);
  }
}

void Scheduler::keepToFocus() {
  const auto isOther = [&](const WorkItem& item) { return item.globalId != state_.invocation.focus; };
  if (!state_.kernel.waits || std::ranges::all_of(members_, isOther)) std::erase_if(members_, isOther);
}

bool Scheduler::isTimeForWarps() const {
  const Execution& sofar = state_.result;
  return sofar.steps >= state_.invocation.stepsBeforeWarps &&
         (sofar.finishedWorkItems >= kWorkItemsToSetPace || !state_.tracer) && briefWarps_ < 2 &&
         mayUseWarps(state_);
}

void Scheduler::stopTracingIfLong() {
  if (!state_.tracer || state_.result.steps <= kMostTracedSteps) return;
  state_.memory.stopObserving(*state_.tracer);
  state_.tracer.reset();
}

GroupShape Scheduler::shapeOf(uint64_t turn) const {
  const NDRange& range = state_.invocation.range;
  const uint32_t order = state_.invocation.order.value_or(0);
  uint64_t rest = turnOf(turn, range.groupCount(), order);
  GroupShape shape;
  for (unsigned d = 0; d < 3; ++d) {
    shape.id[d] = rest % range.groups(d);
    rest /= range.groups(d);
    shape.size[d] = std::min(range.local[d], range.global[d] - shape.id[d] * range.local[d]);
  }
  return shape;
}

WorkItem Scheduler::workItemOf(const GroupShape& shape, uint64_t linear) const {
  const Invocation& launch = state_.invocation;
  WorkItem item{.group = &shape, .linearLocalId = linear};
  item.localId = {linear % shape.size[0], linear / shape.size[0] % shape.size[1],
                  linear / shape.size[0] / shape.size[1]};
  for (unsigned d = 0; d < 3; ++d)
    item.globalId[d] = launch.range.offset[d] + shape.id[d] * launch.range.local[d] + item.localId[d];
  item.subGroup = launch.subGroupSize == 0 ? 0 : linear / launch.subGroupSize;
  item.turnsToYield = turnsToYieldIn(launch.order.value_or(0));
  return item;
}

size_t Scheduler::runWarp(std::span<WorkItem> members, size_t first) {
  const PreparedKernel& kernel = state_.kernel;
  const size_t count = kernel.waits ? members.size() : std::min(members.size() - first, kWidestWarp);
  if ((kernel.waits && first > 0) || count < kNarrowestWarp || count * kernel.registers > kMostLanesInWarp ||
      count * kernel.privateBytes > kMostBytesInWarp || !isTimeForWarps())
    return 0;
  const std::span items = members.subspan(first, count);
  for (WorkItem& item : items) start(item);
  if (!warp_) warp_.emplace(state_, interpreter_);
  const uint64_t instructions = warp_->run(items);
  const bool hasDissolved = std::ranges::count(items, WorkItem::State::Ready, &WorkItem::state) > 0;
  briefWarps_ = hasDissolved && 2 * instructions < kernel.registers ? briefWarps_ + 1 : 0;
  return count;
}

void Scheduler::runGroup(std::span<WorkItem> members) {
  state_.timeline.beginGroup(members.front().number, members.back().number + 1,
                             std::ranges::max(members, {}, &WorkItem::subGroup).subGroup + 1);
  for (ir::ObjectId id = 0; id < state_.objectOfArgument(state_.invocation.arguments.size()); ++id) {
    if (state_.memory.object(id).space == ir::Space::Local) state_.memory.start(id);
  }

  const bool runsEachToItsEnd = !state_.kernel.waits && members.front().turnsToYield == 0;
  bool isReversed = false;
  for (size_t unfinished = members.size(); unfinished > 0;) {
    bool someYielded = false;
    for (size_t turn = 0, endOfWarp = 0; turn < members.size(); ++turn) {
      const size_t position = isReversed ? members.size() - 1 - turn : turn;
      WorkItem& item = members[turnOf(position, members.size(), state_.invocation.order.value_or(0))];
      if (item.state != WorkItem::State::Ready && turn >= endOfWarp) continue;
      if (item.workspace == nullptr) endOfWarp = turn + runWarp(members, turn);
      if (item.workspace == nullptr) start(item);
      if (item.state == WorkItem::State::Ready) interpreter_.resume(item);
      someYielded |= item.state == WorkItem::State::Ready;
      if (item.state != WorkItem::State::Finished) continue;
      idle_.push_back(item.workspace);
      --unfinished;
      ++state_.result.finishedWorkItems;
      if ((runsEachToItsEnd && turn + 1 >= endOfWarp) || unfinished == 0) checkPace();
    }
    isReversed ^= someYielded;
    if (unfinished > 0 && !someYielded) rendezvous_.release(members);
  }
  rendezvous_.endGroup();
}

// Gives up early on a launch that is heading far beyond its budget. The first work-item often has work of
// its own, so it does not set the pace.
void Scheduler::checkPace() {
  const uint64_t finished = state_.result.finishedWorkItems, steps = state_.result.steps;
  if (finished == 1) firstWorkItemSteps_ = steps;
  if (state_.invocation.focus) return;
  const uint64_t budget = state_.invocation.stepBudget;
  const bool hopeless = finished >= kWorkItemsToSetPace &&
                        (steps - firstWorkItemSteps_) / (finished - 1) * workItemsToRun_ > 2 * budget;
  if (!hopeless && steps <= 2 * budget) return;
  throw Finding{.problem = Problem::OutOfSteps,
                .message = "the launch would take more than " + std::to_string(budget) + " steps",
                .function = state_.kernel.kernel.function};
}

Workspace& Scheduler::takeWorkspace() {
  if (!idle_.empty()) {
    Workspace& workspace = *idle_.back();
    idle_.pop_back();
    return workspace;
  }
  const PreparedKernel& kernel = state_.kernel;
  if ((workspaces_.size() + 1) * kernel.registers > kMaxLiveRegisters)
    stop(Problem::OutOfMemory, "the work-items of a group hold too many values");
  state_.result.steps += kernel.registers / 8 + kernel.variables * 4;
  Workspace& workspace = workspaces_.emplace_back();
  workspace.registers.resize(kernel.registers);
  workspace.loopRounds.resize(kernel.loops);
  workspace.restrictScopes = state_.restricts.kernelScopes();
  workspace.firstVariable = state_.memory.objectCount();
  for (uint32_t index : kernel.reachable) {
    for (const ir::Variable& variable : kernel.program.functions[index].variables) {
      state_.memory.add({.name = variable.name,
                         .size = variable.size,
                         .alignment = variable.alignment,
                         .live = false,
                         .storage = Storage(nullptr, variable.location)});
    }
  }
  for (size_t i = 0; i < kernel.kernel.parameters.size(); ++i) {
    const ir::Parameter& parameter = kernel.kernel.parameters[i];
    if (parameter.kind != ir::ParameterKind::Struct) continue;
    const MemoryObject& source = state_.invocation.memory.at(state_.invocation.arguments[i].view.object);
    state_.memory.add({.name = parameter.name,
                       .size = parameter.layout.size,
                       .alignment = parameter.layout.alignment,
                       .argument = i,
                       .storage = Storage(source.contents, 0)});
  }
  return workspace;
}

void Scheduler::start(WorkItem& item) {
  item.workspace = &takeWorkspace();
  const std::vector<ir::Parameter>& parameters = state_.kernel.kernel.parameters;
  ir::ObjectId nextCopy = item.workspace->firstVariable + state_.kernel.variables;
  arguments_.clear();
  for (size_t i = 0; i < parameters.size(); ++i) {
    const std::vector<Lane>& lanes = state_.invocation.arguments[i].lanes;
    if (parameters[i].kind == ir::ParameterKind::Struct) {
      if (state_.memory.object(nextCopy).written) state_.memory.start(nextCopy);
      arguments_.push_back(ir::pointerLane(nextCopy++, {}));
    } else if (lanes.empty()) {
      arguments_.push_back(state_.pointers[i]);
    } else {
      arguments_.insert(arguments_.end(), lanes.begin(), lanes.end());
    }
  }
  interpreter_.start(item, arguments_);
}

}  // namespace clv::machine
