// What the functions of one module share while they are lowered: types, constants and variables.
#pragma once

#include <map>
#include <vector>

#include "reference/frontend/attempt.h"
#include "reference/frontend/builder.h"

namespace llvm {
class Constant;
class DataLayout;
class Function;
class GlobalVariable;
class Type;
}  // namespace llvm

namespace clv::frontend {

// Its methods throw Inexpressible.
class ModuleLowering {
 public:
  ModuleLowering(const llvm::DataLayout& layout, Attempt& attempt)
      : layout_(layout), attempt_(attempt), builder_(attempt.program) {}

  const llvm::DataLayout& layout() const { return layout_; }
  Attempt& attempt() { return attempt_; }
  ProgramBuilder& builder() { return builder_; }

  ValueType typeOf(const llvm::Type* type) const;
  // `where` is the origin of its undefined lanes, if it has any.
  ir::Operand constant(const llvm::Constant& value, LocationId where);

  // From Clang's `tbaa` tag of an access, which may be null.
  uint16_t aliasClassOf(const llvm::MDNode* tag);

  void addFunction(const llvm::Function& function);
  uint32_t indexOf(const llvm::Function& function) const { return functions_.at(&function); }

 private:
  Lane laneOf(const llvm::Constant& scalar, LocationId where);
  uint16_t aliasClassIn(const llvm::MDNode& type, uint64_t offset, const llvm::MDNode& scalar);
  uint32_t variable(const llvm::GlobalVariable& global);
  void flatten(const llvm::Constant& value, uint64_t offset, std::vector<ir::InitialValue>& values);

  const llvm::DataLayout& layout_;
  Attempt& attempt_;
  ProgramBuilder builder_;
  std::map<const llvm::Function*, uint32_t> functions_;
  std::map<const llvm::GlobalVariable*, uint32_t> variables_;
  std::map<const llvm::Constant*, ir::Operand> constants_;
  std::map<std::pair<const llvm::MDNode*, uint64_t>, uint16_t> memberClasses_;
};

ir::Function lowerFunction(llvm::Function& source, ModuleLowering& module);

}  // namespace clv::frontend
