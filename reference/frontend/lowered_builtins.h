// The builtins that become instructions of the IR: all but the pure ones and the collectives.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace clv::frontend {

struct LoweredBuiltin {
  std::string name;
  std::string section;        // its title in the specification
  std::string extension;      // the macro that a device must define, beyond those for half and double
  int languageVersion = 100;  // the first OpenCL C that has it
};

// In the order of the specification's sections.
std::span<const LoweredBuiltin> loweredBuiltins();

// Whether any version or Khronos extension that the reference models has a builtin of this name.
bool isBuiltinName(std::string_view name);

}  // namespace clv::frontend
