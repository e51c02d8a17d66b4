// Warps must give what the interpreter gives alone.
#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "reference/machine/machine.h"

namespace clv::machine {

inline auto storesIn(Object& object) {
  std::vector<std::tuple<uint64_t, unsigned, Lane>> stores;
  if (!object.comesFromHost()) return stores;
  object.storage.forEachWritten([&](uint64_t offset, const Piece& piece) {
    // Each work-item of a warp has private variables of its own, so their addresses differ.
    stores.emplace_back(offset, piece.bytes,
                        piece.lane.kind == Kind::Pointer ? Lane::unknown(Cause::Address) : piece.lane);
  });
  return stores;
}

struct BothPaths {
  BothPaths(const PreparedKernel& kernel, Invocation invocation) {
    invocation.isTraced = false;
    invocation.stepsBeforeWarps = 0;
    inWarps = execute(kernel, invocation);
    invocation.stepsBeforeWarps = UINT64_MAX;
    for (MemoryObject& object : invocation.memory) object.isOnlyRead = false;
    alone = execute(kernel, invocation);
  }

  // Empty if there is none.
  std::string difference() {
    const auto textOf = [](const std::optional<Finding>& finding) {
      return finding ? finding->message : "nothing";
    };
    const auto isOverBudget = [](const Execution& each) {
      return each.finding && each.finding->problem == Problem::OutOfSteps;
    };
    if (isOverBudget(alone) || isOverBudget(inWarps)) return "";
    if (textOf(alone.finding) != textOf(inWarps.finding))
      return textOf(alone.finding) + " / " + textOf(inWarps.finding);
    if (alone.finding) return "";
    if (alone.sameValueRace.has_value() != inWarps.sameValueRace.has_value() ||
        alone.localFenceRace.has_value() != inWarps.localFenceRace.has_value())
      return "a race that is borne";
    if (alone.reachedBlocks != inWarps.reachedBlocks) return "the blocks reached";
    if (alone.activeWorkItems != inWarps.activeWorkItems) return "the active work-items";
    if (alone.usesPracticalBounds != inWarps.usesPracticalBounds) return "the use of practical bounds";
    if (alone.printed.size() != inWarps.printed.size()) return "what is printed";
    for (size_t i = 0; i < alone.memory.size(); ++i) {
      if (alone.memory[i].extent != inWarps.memory[i].extent)
        return "the extent of " + std::string(alone.memory[i].name);
      if (storesIn(alone.memory[i]) != storesIn(inWarps.memory[i]))
        return "the values of " + std::string(alone.memory[i].name);
    }
    return "";
  }

  Execution alone, inWarps;
};

}  // namespace clv::machine
