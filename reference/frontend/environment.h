// What Clang is told, so that it sees the program that the device's compiler sees.
#pragma once

#include <string>
#include <vector>

#include "reference/frontend/attempt.h"

namespace clv::frontend {

constexpr const char* kPreludePath = "/clverdict-builtin/opencl-c-base.h";

// For `clang -cc1`, without the input file.
std::vector<std::string> clangArguments(const Dialect& dialect);

// Clang's header of types and constants, then the device's macros.
std::string prelude(const Dialect& dialect);

}  // namespace clv::frontend
