// Calls of builtins, as instructions.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reference/frontend/builder.h"
#include "reference/frontend/lowered_builtins.h"
#include "reference/frontend/prototype.h"

namespace clv::frontend {

struct CallSite {
  FunctionBuilder& out;
  const Prototype& callee;
  std::vector<ir::Operand> arguments;
  std::vector<ValueType> argumentTypes;  // without signs, but also of variadic arguments
  std::vector<bool> mayBeUninitialised;
  bool resultUsed = true;

  ValueType resultType() const { return callee.result.value; }
  ValueType typeOf(size_t parameter) const { return callee.parameters[parameter].value; }
  ValueType pointeeOf(size_t parameter) const { return callee.parameters[parameter].pointee.value(); }
};

// Returns the result, if there is one. Throws Inexpressible for a builtin that the reference lacks.
ir::Operand lowerBuiltinCall(const CallSite& call);

// Each family of builtins declares its names together with the code that lowers them.
using Lowering = std::function<ir::Operand(const CallSite&)>;
struct LoweringTable {
  std::vector<LoweredBuiltin> builtins;
  std::vector<Lowering> lowerings;

  void add(LoweredBuiltin builtin, Lowering lowering) {
    builtins.push_back(std::move(builtin));
    lowerings.push_back(std::move(lowering));
  }
};
void addMemoryBuiltins(LoweringTable& table);
void addAtomicBuiltins(LoweringTable& table);

ir::Operand callCollective(FunctionBuilder& out, const builtins::Collective& collective,
                           const builtins::Signature& signature, const std::vector<ir::Operand>& arguments);

// A builtin's own access to an object of this type, through a pointer that it was given.
MemoryAccess naturalAccess(ProgramBuilder& shared, ValueType type);

}  // namespace clv::frontend
