// Tidies a function as Clang wrote it, without erasing any undefined behaviour.
#pragma once

#include <map>
#include <string>

#include "reference/frontend/attempt.h"
#include "reference/numeric/lane.h"

namespace llvm {
class Function;
class GlobalVariable;
class Instruction;
}  // namespace llvm

namespace clv::frontend {

struct VariableMark {
  ir::Op op;  // Restrict, EndRestrict or Seal
  uint32_t number = 0;
};
using VariableMarks = std::map<const llvm::Instruction*, VariableMark>;

// Placeholders that LLVM's utilities cannot fold, as they would `undef`.
struct Preparation {
  std::map<const llvm::Instruction*, Cause> voids;
  std::map<const llvm::Instruction*, Pitfall> pitfalls;
  VariableMarks marks;
  bool irreducible = false;
};

// Afterwards every block is reachable, variables whose address is never taken are in registers, and no
// operand is a constant expression.
Preparation prepare(llvm::Function& function, const Attempt& attempt);

// Puts placeholders where `restrict` and `const` variables, of which Clang's code says nothing, come into
// force.
VariableMarks markQualifiedVariables(llvm::Function& function, const Attempt& attempt);
// In Program::constBytes.
uint32_t constBytesOf(const llvm::GlobalVariable& variable, const Attempt& attempt);

// Line 0 if it has none.
SourcePoint pointOf(const llvm::Instruction& instruction);
// In Program::expressions, as ExpressionTags has left it.
uint32_t expressionOf(const llvm::Instruction& instruction);

}  // namespace clv::frontend
