// Runs many work-items of one group in lock-step, as a GPU does, so that an instruction is decoded once for
// all.
//
// Where a branch parts them, each side runs up to the block where the sides meet. The common operations work
// on whole columns of registers, and any other is the interpreter's, for one work-item after another. At
// whatever needs more, such as an undecided branch or an atomic, the warp dissolves: each work-item takes its
// registers and goes on in the interpreter. The interpreter also has the last word on any finding
// (machine.cpp).
#pragma once

#include <span>
#include <vector>

#include "reference/machine/columns.h"
#include "reference/machine/interpreter.h"

namespace clv::machine {

// Not if a checker follows the calls and the order of a single work-item.
bool mayUseWarps(const LaunchState& state);

class Warp {
 public:
  Warp(LaunchState& state, Interpreter& interpreter)
      : state_(state), interpreter_(interpreter), columns_(state.kernel) {}

  // The items stand at the start of the kernel, and if it waits are a whole group. Leaves each Finished or
  // Ready. Returns how many instructions it ran.
  uint64_t run(std::span<WorkItem> items);

 private:
  static constexpr size_t kNoCaller = ~size_t{0};

  // Members that are at one place. Those of the last strand run, and go on in an earlier one when it ends.
  struct Strand {
    std::vector<uint16_t> members;
    const PreparedFunction* function = nullptr;
    uint32_t block = 0, next = 0;
    uint32_t until = ir::kNoBlock;  // or else it ends with its function
    size_t caller = kNoCaller;
  };

  void begin();
  void beginSlices();
  void dissolve();
  void addFrames(size_t strand, Workspace& workspace) const;
  void select(const Strand& strand) { columns_.select(*strand.function, strand.members); }
  void spend(uint64_t stepsForEach);

  // Each is false, having done nothing, if the warp must dissolve.
  bool step(const ShortStep& step);
  bool branch(const ir::Instruction& instruction);
  bool leave(const ir::Instruction& instruction);
  bool passBarrier(const ir::Instruction& instruction);
  bool mayEnter(const PreparedFunction& function, uint32_t block) const;
  void takeEdge(Strand strand, uint32_t edge);
  void copyPhis(const Strand& strand, uint32_t edge);
  void call(const ir::Instruction& instruction);

  // warp_operations.cpp
  void operate(const ShortStep& step);
  void executeForEach(const ir::Instruction& instruction);
  void accessForEach(const ir::Instruction& instruction);
  bool loadUnwatched(const ir::Instruction& instruction);
  void requireValue(ir::Operand operand, unsigned lanes) const;
  void noteComparisons(const ir::Instruction& instruction);
  void markActive(WorkItem& item);

  LaunchState& state_;
  Interpreter& interpreter_;
  std::span<WorkItem> items_;
  Columns columns_;
  std::vector<Strand> strands_;
  std::vector<uint32_t> edges_;  // by member
  std::vector<uint32_t> taken_;  // the same, each once
  std::vector<Column> phis_;
  std::vector<ir::Operand> operands_;
  std::vector<Lane> values_;  // by member and lane
  bool isEveryItemActive_ = false;
};

}  // namespace clv::machine
