// Runs one work-item at a time, up to its next barrier or collective.
#pragma once

#include <span>
#include <vector>

#include "reference/machine/launch_state.h"
#include "reference/machine/work_item.h"

namespace clv::machine {

// Adds to a finding where `item` is, unless it already says.
void locate(Finding& finding, const WorkItem& item);

class Interpreter {
 public:
  explicit Interpreter(LaunchState& state) : state_(state) {}

  // Puts `item` at the start of the kernel, whose parameters take `arguments`, lane by lane.
  void start(WorkItem& item, std::span<const Lane> arguments);
  // Leaves `item` Waiting or Finished, unless it yields.
  void resume(WorkItem& item);
  // For a warp: one instruction that neither waits nor transfers control, on the item's own registers.
  void executeAlone(WorkItem& item, const PreparedFunction& function, const ir::Instruction& instruction);
  void checkBudget() const {
    if (state_.result.steps > state_.invocation.stepBudget) stopAtBudget();
  }

 private:
  // Where the two sides of an undecided branch meet. With no block, that is after the function returns.
  struct Meeting {
    size_t depth = 0;
    uint32_t block = ir::kNoBlock;
  };

  // One side of an undecided branch that is being followed, and the state in which it began.
  struct OpenSide {
    const ir::Instruction* branch = nullptr;
    size_t depth = 0;
    uint32_t edge = 0;
    uint64_t memoryChanges = 0;
    std::vector<Lane> registers;

    friend bool operator==(const OpenSide&, const OpenSide&) = default;
  };

  void runUntil(const Meeting& meeting);
  bool hasReached(const Meeting& meeting) const;
  [[noreturn]] void stopAtBudget() const;
  void noteDoubt(Finding& finding) const;
  void execute(const ir::Instruction& instruction);
  void loadOrStore(const ir::Instruction& instruction);
  void accessMemory(const ir::Instruction& instruction);
  bool yieldsAfterAtomic(const Meeting& meeting);
  void query(const ir::Instruction& instruction);

  void enterBlock(uint32_t block);
  void takeEdge(uint32_t edge);
  void branch(const ir::Instruction& instruction);
  void fork(const Lane& condition, std::span<const uint32_t> edges);
  std::vector<uint32_t> edgesWithNews(std::span<const uint32_t> edges);
  OpenSide sideFromHere(uint32_t edge) const;
  void followBothSides(std::span<const uint32_t> edges, const Meeting& meeting);
  void call(const ir::Instruction& instruction);
  void leave(const ir::Instruction& instruction);
  void pushFrame(const PreparedFunction& function);
  void selectFrame();

  LaunchState& state_;
  WorkItem* item_ = nullptr;
  Frame* frame_ = nullptr;
  Registers registers_;
  std::vector<Lane> phiValues_;
  std::vector<OpenSide> openSides_;  // of the deepest forks only
  uint64_t stretches_ = 0;
};

}  // namespace clv::machine
