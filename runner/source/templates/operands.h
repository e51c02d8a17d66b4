// Operands that a compiler knows something about, and so may rewrite the operation for.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "reference/builtins/builtin.h"

namespace clv::templates {

// The operands of one call, as OpenCL C. What is not constant comes from the variables a, b, c and d.
using Operands = std::vector<std::string>;

// Each parameter in turn is constant. Of three or more, each in turn is also the only one that is not.
std::vector<Operands> constantOperands(std::span<const ValueType> parameters);
// Some of the builtin's hard inputs as constants, for a compiler to fold.
std::vector<Operands> foldedOperands(const builtins::Builtin& builtin, const builtins::Signature& signature);
// Expressions whose range, sign or low bits are plain to see.
std::vector<Operands> narrowOperands(std::span<const ValueType> parameters);

std::string variableOf(size_t parameter);

}  // namespace clv::templates
