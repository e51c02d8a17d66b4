// The coverage table of docs/builtins.md.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runner/generator/template.h"

namespace clv::generator {

std::string coverageTable(std::span<const Case> cases);

// The builtins that the reference declares and no case has as its subject.
std::vector<std::string> untestedBuiltins(std::span<const Case> cases);

}  // namespace clv::generator
