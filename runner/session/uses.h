// What a case uses of all that a device may claim, for the conformance table. Features have their macros'
// names.
#pragma once

#include <set>
#include <string>

#include "reference/plan/plan.h"
#include "runner/session/prepared_program.h"

namespace clv::session {

// The version of OpenCL C, such as "CL1.2", and what the kernel's builtins need.
std::set<std::string> usesOf(const PreparedProgram& prepared, const frontend::Traits& traits);

// What the types in its buffers need.
std::set<std::string> usesOf(const Plan& plan);

}  // namespace clv::session
