// Tidies a function as Clang wrote it, without erasing any undefined behaviour.
#pragma once

#include <map>
#include <string>

#include "reference/frontend/attempt.h"
#include "reference/numeric/lane.h"

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace clv::frontend {

// Placeholders that LLVM's utilities cannot fold, as they would `undef`.
struct Preparation {
  std::map<const llvm::Instruction*, Cause> voids;
  std::map<const llvm::Instruction*, Hazard> hazards;
  bool irreducible = false;
};

// Afterwards every block is reachable, variables whose address is never taken are in registers, and no
// operand is a constant expression.
Preparation prepare(llvm::Function& function, const std::map<SourcePoint, Hazard>& hazards);

// Line 0 if it has none.
SourcePoint pointOf(const llvm::Instruction& instruction);

}  // namespace clv::frontend
