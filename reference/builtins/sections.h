// The declarations of each section of the specification, which the registry gathers.
#pragma once

#include <vector>

#include "reference/builtins/builtin.h"

namespace clv::builtins {

std::vector<Builtin> mathBuiltins();
std::vector<Builtin> integerBuiltins();
std::vector<Builtin> integerDotBuiltins();  // a part of integerBuiltins
std::vector<Builtin> commonBuiltins();
std::vector<Builtin> geometricBuiltins();
std::vector<Builtin> relationalBuiltins();
std::vector<Builtin> conversionBuiltins();
std::vector<Builtin> vectorBuiltins();

}  // namespace clv::builtins
