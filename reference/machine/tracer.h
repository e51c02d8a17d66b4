// Makes a launch's Trace, by following each instruction after the interpreter has run it.
//
// A value comes from its operands. It also comes from the address that it was loaded from or stored to, and
// from the branches that were open when it was stored or chosen. A branch is open until its two sides would
// meet.
#pragma once

#include <span>
#include <vector>

#include "reference/machine/observer.h"
#include "reference/machine/trace.h"
#include "reference/machine/work_item.h"

namespace clv::machine {

class Tracer : public Observer {
 public:
  Tracer(const ir::Program& program, Trace& trace) : program_(program), trace_(trace) {}

  // Whenever another work-item or another function runs.
  void select(const WorkItem& item);
  // After the kernel's parameters have their values.
  void start(const ir::Kernel& kernel);
  // Any that neither waits nor transfers control.
  void follow(const ir::Instruction& instruction);
  // These four come before the interpreter's own step.
  void branch(const ir::Instruction& instruction);
  void takeEdge(const ir::Edge& edge);
  void call(const ir::Instruction& instruction, const PreparedFunction& callee);
  void leave(const ir::Instruction& instruction);
  // After all of `members` have passed the instruction at which they wait.
  void meet(std::span<const WorkItem* const> members);

  void onAccess(const Access& access) override;

 private:
  struct Touch {
    ir::ObjectId object;
    uint64_t offset, bytes;
    bool writes;
    std::optional<uint32_t> input;  // the argument, if the host has filled it
  };

  Source in(ir::Operand operand) const { return (operand & ir::kConstantBit) != 0 ? 0 : sources_[operand]; }
  Source allOf(ir::Operand operand, unsigned lanes);
  Source allOperandsOf(const ir::Instruction& instruction);
  Source control() const { return workspace_->decisions.empty() ? 0 : workspace_->decisions.back().source; }
  // A history leaves out how addresses came about.
  Source placeOf(Source source) const { return trace_.keepsHistory() ? 0 : asDecision(source); }
  uint32_t indexOf(const ir::Instruction& instruction) const;

  void compute(const ir::Instruction& instruction);
  Source operandsOfLane(const ir::Instruction& instruction, unsigned lane);
  Source read(uint64_t offset, uint64_t bytes);
  void write(uint64_t offset, uint64_t bytes, Source source);
  void access(const ir::Instruction& instruction);
  void copy(Source decision);
  // tracer_history.cpp
  void noteOperation(const ir::Instruction& instruction, unsigned lane);
  void noteInputs(const ir::Instruction& load);

  const ir::Program& program_;
  Trace& trace_;
  const WorkItem* item_ = nullptr;
  Workspace* workspace_ = nullptr;
  const PreparedFunction* function_ = nullptr;
  Registers registers_;
  Source* sources_ = nullptr;   // of the function's registers
  std::vector<Touch> touches_;  // by the present instruction
  std::vector<Source> phis_;
  std::optional<uint32_t> lastBarrier_;
};

}  // namespace clv::machine
