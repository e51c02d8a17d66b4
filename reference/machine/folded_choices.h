// Compilers turn `x < y ? x : y`, and its kin in any spelling, into a minimum, a maximum or a magnitude.
// Unlike a choice, that is arithmetic: it may flush a subnormal, and under -cl-no-signed-zeros change the
// sign of a zero or a NaN.
//
// So the allowance goes with the values that were compared. Arithmetic grants it anyway. It is added wherever
// such a value's bits can show: where it is reinterpreted or stored, and in what the launch leaves behind.
#pragma once

#include <optional>
#include <set>
#include <span>

#include "reference/machine/object.h"
#include "reference/machine/work_item.h"

namespace clv::machine {

bool mayFoldChoices(const ir::Program& program, std::span<const uint32_t> functions);

class FoldedChoices {
 public:
  // The widths and magnitudes of those values that a minimum could change.
  using Compared = std::set<std::pair<unsigned, uint64_t>>;

  FoldedChoices(const PreparedKernel& kernel, Compared& compared) : kernel_(kernel), compared_(compared) {}

  bool isActive() const { return kernel_.mayFoldChoices; }
  // Before the instruction runs. It may widen the registers of its operands.
  void watch(const ir::Function& function, const ir::Instruction& instruction, const Registers& registers);
  void allowIn(Object& object, const ir::Layout& element);
  // The bits of a value were taken before it was compared.
  bool needsAnotherRun() const { return needsAnotherRun_; }

 private:
  void noteComparison(ValueType type, const Lane* lanes);
  void allowIn(ValueType type, ir::Operand operand, const Registers& registers);
  std::optional<Lane> widened(Scalar type, const Lane& lane);

  const PreparedKernel& kernel_;
  Compared& compared_;
  Compared taken_;
  bool needsAnotherRun_ = false;
};

}  // namespace clv::machine
