// A test for piglit's cl-program-tester that only builds a program and launches a kernel.
#pragma once

#include <string>
#include <vector>

#include "reference/plan/trial.h"

namespace clv::benchmark {

// The configuration, to which the source is given as a file. piglit parses numbers slowly, so each buffer
// repeats its first word. With no trial, or one whose arguments piglit cannot all pass, the program is only
// built.
std::string piglitLaunch(const std::vector<std::string>& options, const Trial* trial);

}  // namespace clv::benchmark
