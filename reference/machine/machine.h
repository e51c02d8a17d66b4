// Runs one launch of a kernel, and gives everything that a conforming driver may leave behind.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "reference/builtins/printf.h"
#include "reference/machine/finding.h"
#include "reference/machine/object.h"
#include "reference/machine/prepared_kernel.h"
#include "reference/machine/store_watch.h"
#include "reference/machine/trace.h"
#include "reference/program/range.h"
#include "reference/program/view.h"

namespace clv::machine {

// A buffer, an image, local memory or a struct, as the launch finds it.
struct MemoryObject {
  ContentSource contents;
  uint64_t size = 0;  // the bytes that it may take
  std::optional<ImageDescription> image;
  Object* earlier = nullptr;  // the same memory, as an earlier launch left it
  bool isCapped = false;      // nobody asked for this size, so the kernel may need more
  bool isOnlyRead = false;  // likely so. It spares the checkers their shadows, and if wrong costs another run
  const ir::Layout* element = nullptr;  // what a buffer holds, if not what its first parameter points to
};

struct Argument {
  std::vector<Lane> lanes;  // of a value or a sampler
  View view;                // of any other, into Invocation::memory
};

// Work-groups that follow each other, numbered with the first dimension fastest.
struct GroupRun {
  uint64_t begin = 0, end = 0;

  friend bool operator==(const GroupRun&, const GroupRun&) = default;
};

struct Invocation {
  NDRange range;  // where the driver is to choose the local size, with the one to assume
  std::vector<MemoryObject> memory;
  std::vector<Argument> arguments;
  uint32_t subGroupSize = 0;  // 0 if sub-groups are not known to be runs of this many work-items
  bool asTypeKeepsBytes = false;
  uint64_t bufferAlignment = 128;
  uint64_t stepBudget = 10'000'000;
  std::span<Object> earlierVariables;  // Execution::variables of the launch before, if any
  bool isTraced = false;
  // Atomics then give what they do in this one order of the work-items, and the result holds for no other. 0
  // is the order of their ids, 1 its reverse, and in the rest they are mixed, and take turns at their first
  // atomics.
  std::optional<uint32_t> order;
  // Work-items run one at a time for so many steps, and a tracer gets to see them. Then they form warps.
  uint64_t stepsBeforeWarps = 8'000;
  std::optional<MemoryByte> watched;  // for Execution::lastStore
  // Only this work-item runs, with its group if the kernel waits. The trace then has its history.
  std::optional<GlobalId> focus;
  // If there are any, only these groups run. What they write is right provided that the whole launch is
  // defined.
  std::vector<GroupRun> sample;
};

struct Execution {
  std::optional<Finding> finding;
  // As the launch left them.
  std::vector<Object> memory;     // as Invocation::memory; empty if the finding is about an argument itself
  std::vector<Object> variables;  // as Program::variables
  std::vector<builtins::Printed> printed;
  bool changesProgramVariables = false;
  bool usesPracticalBounds = false;
  bool mayNotEnd = false;       // under a waiver: what it leaves behind holds only if its loops end
  bool dependsOnOrder = false;  // an atomic gave a value that another order of the work-items may change
  uint64_t shareOfAtomics = 0;  // a hash of how many each work-item ran
  std::optional<Finding> sameValueRace, localFenceRace;  // the first of each kind that was borne
  std::shared_ptr<Trace> trace;
  std::optional<LastStore> lastStore;

  std::vector<bool> reachedBlocks;  // for certain; by PreparedFunction::firstBlock
  uint64_t steps = 0;
  uint64_t stepsInWarps = 0;
  uint64_t finishedWorkItems = 0;
  uint64_t activeWorkItems = 0;  // those that touched a buffer or an image
};

// Throws std::invalid_argument if an image or local memory is null or a sub-buffer.
Execution execute(const PreparedKernel& kernel, const Invocation& invocation);

}  // namespace clv::machine
