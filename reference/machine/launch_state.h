// What all the work-items of one run of a launch share.
#pragma once

#include <set>
#include <vector>

#include "reference/machine/alias_checker.h"
#include "reference/machine/atomics.h"
#include "reference/machine/machine.h"
#include "reference/machine/memory.h"
#include "reference/machine/overlap_checker.h"
#include "reference/machine/race_checker.h"
#include "reference/machine/restrict_checker.h"
#include "reference/machine/timeline.h"

namespace clv::machine {

struct LaunchState {
  LaunchState(const PreparedKernel& prepared, const Invocation& launch, std::set<Place>& contended)
      : kernel(prepared),
        program(prepared.program),
        invocation(launch),
        races(timeline),
        aliasing(program.aliasClasses, timeline),
        atomics(memory, timeline, contended) {
    memory.observe(races);
    memory.observe(aliasing);
    result.reachedBlocks.resize(kernel.blocks);
  }

  // The object that a kernel argument has, unless it shares an earlier one's.
  ir::ObjectId objectOfArgument(size_t index) const {
    return static_cast<ir::ObjectId>(program.variables.size() + index);
  }

  const PreparedKernel& kernel;
  const ir::Program& program;
  const Invocation& invocation;
  Memory memory;
  Timeline timeline;
  RaceChecker races;
  AliasChecker aliasing;
  RestrictChecker restricts;
  OverlapChecker overlaps;
  Atomics atomics;
  std::vector<Lane> pointers;  // by parameter: what it gets if it is a pointer or an image
  Execution result;
};

}  // namespace clv::machine
