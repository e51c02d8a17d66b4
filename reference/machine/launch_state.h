// What all the work-items of one run of a launch share.
#pragma once

#include <set>
#include <vector>

#include "reference/machine/alias_checker.h"
#include "reference/machine/atomics.h"
#include "reference/machine/folded_choices.h"
#include "reference/machine/machine.h"
#include "reference/machine/memory.h"
#include "reference/machine/order_checker.h"
#include "reference/machine/overlap_checker.h"
#include "reference/machine/promise_checker.h"
#include "reference/machine/race_checker.h"
#include "reference/machine/restrict_checker.h"
#include "reference/machine/timeline.h"
#include "reference/machine/tracer.h"

namespace clv::machine {

// What one run of a launch learns too late, and the next must know from its start.
struct Hindsight {
  std::set<Place> contended;
  FoldedChoices::Compared compared;
  bool isCautious = false;  // no warps, and no trust in hints
};

struct LaunchState {
  LaunchState(const PreparedKernel& prepared, const Invocation& launch, Hindsight& hindsight)
      : kernel(prepared),
        program(prepared.program),
        invocation(launch),
        isCautious(hindsight.isCautious),
        races(timeline, memory, !program.floats.waivers.has(Contested::TolerableRace)),
        aliasing(program.aliasClasses, timeline),
        order(program),
        atomics(memory, timeline, hindsight.contended, launch.order.has_value()),
        choices(kernel, hindsight.compared) {
    atomics.hasUnseenGroups = !launch.sample.empty();
    memory.observe(races);
    if (program.aliasClasses.size() > 2) memory.observe(aliasing);  // one is char, which goes with any other
    if (kernel.hasPromises) memory.observe(promises);
    if (kernel.hasUnorderedAccesses) memory.observe(order);
    result.reachedBlocks.resize(kernel.blocks);
    if (launch.watched) memory.observe(storeWatch.emplace(*launch.watched, timeline, result.lastStore));
    if (!launch.isTraced) return;
    result.trace = std::make_shared<Trace>(kernel.instructions);
    if (launch.focus) result.trace->keepHistory();
    memory.observe(tracer.emplace(program, *result.trace));
  }

  // The running work-item's, or null between work-items.
  void watch(Workspace* workspace) {
    restricts.watch(workspace != nullptr ? &workspace->restrictScopes : nullptr);
    races.watch(workspace);
    promises.watch(workspace);
    order.watch(workspace);
  }

  // The object that a kernel argument has, unless it shares an earlier one's.
  ir::ObjectId objectOfArgument(size_t index) const {
    return static_cast<ir::ObjectId>(program.variables.size() + index);
  }

  const PreparedKernel& kernel;
  const ir::Program& program;
  const Invocation& invocation;
  const bool isCautious;
  bool hasUsedWarps = false;
  Memory memory;
  Timeline timeline;
  RaceChecker races;
  AliasChecker aliasing;
  RestrictChecker restricts;
  OverlapChecker overlaps;
  PromiseChecker promises;
  OrderChecker order;
  Atomics atomics;
  FoldedChoices choices;
  std::optional<Tracer> tracer;
  std::optional<StoreWatch> storeWatch;
  std::vector<Lane> pointers;  // by parameter: what it gets if it is a pointer or an image
  Execution result;
};

}  // namespace clv::machine
