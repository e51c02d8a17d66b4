// What one side of an undecided branch knows: in `if (y >= 0 && y < n) a[y]`, the index is within those
// bounds whatever else `y` may be.
//
// From the condition it goes back through the instructions that made it, and narrows each register on the
// way. Then it computes again what was derived from those registers. That is sound because a register is
// assigned in one place: a result that is still in use has the operands that it was computed from.
#pragma once

#include <functional>
#include <vector>

#include "reference/machine/launch_state.h"
#include "reference/machine/work_item.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"

namespace clv::machine {

class Narrowing {
 public:
  using Execute = std::function<void(const ir::Instruction&)>;

  // The frame is at a Branch or a Switch.
  Narrowing(LaunchState& state, const Frame& frame, const Registers& registers)
      : state_(state), frame_(frame), code_(*frame.function->code), registers_(registers) {}

  // That it takes this edge.
  void assume(uint32_t edge, const Execute& execute);
  // Before the sides are joined, since a join would forget what the original lanes had noted.
  void undo();

 private:
  struct Change {
    ir::Operand operand;
    Lane before, after;
  };

  bool mayNarrow(ir::Operand operand) const;
  bool isChanged(ir::Operand operand) const;
  void set(ir::Operand operand, const Lane& lane);

  void assumeEdge(const ir::Instruction& terminator, uint32_t edge);
  void narrowInteger(ir::Operand operand, const Lane& bound);
  void narrowOperands(const ir::Instruction& definition, const Lane& result);
  void narrowBinary(const ir::Instruction& definition, const Lane& result);
  void narrowLoaded(const ir::Instruction& load, const Lane& result);
  void narrowPhi(ir::Operand phi, bool truth);
  void compareIntegers(const ir::Instruction& comparison, bool truth);
  void compareFloats(ir::Operand operand, FloatPredicate relations, const Lane& other);
  void narrowFloat(ir::Operand operand, Bounds<double> bounds, bool mayBeNan);
  void recompute(const Execute& execute);

  LaunchState& state_;
  Frame frame_;
  const ir::Function& code_;
  Registers registers_;
  std::vector<Change> changes_;
};

}  // namespace clv::machine
