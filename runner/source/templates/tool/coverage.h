// The coverage table of docs/builtins.md.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runner/source/templates/template.h"

namespace clv::templates {

std::string coverageTable(std::span<const Instance> cases);

// The builtins that the reference declares and no case has as its subject.
std::vector<std::string> untestedBuiltins(std::span<const Instance> cases);

}  // namespace clv::templates
