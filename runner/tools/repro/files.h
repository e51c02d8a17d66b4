// The texts that make up a reproducer. Pure functions.
#pragma once

#include <string>

#include "runner/tools/repro/shrink.h"

namespace clv::repro {

std::string optionsDirective(const std::vector<std::string>& options);
// As one line of printable ASCII that is safe within any comment.
std::string safeInComment(const std::string& line);

// The route, and how to ask for it.
std::string routeHintOf(const Program& program);

// "pocl-3.1 (DEVICE): fail: REASON", and then what else is known of the fault, in such lines. Each starts
// with `prefix`.
std::string headingOf(const Reproducer& reproducer, const std::string& prefix);
// The options that the driver got. -I goes unless a file is still included, and then has an absolute path.
std::vector<std::string> portableOptions(const Evidence& evidence);
// The same, as clBuildProgram takes them.
std::string optionsForApi(const Evidence& evidence);

// The source under the directives that fix its options and its launch.
std::string kernelFile(const Reproducer& reproducer);

std::string cProgram(const Reproducer& reproducer);

struct PiglitTest {
  std::string text;    // of a .program_test file; empty if the format cannot express the fault
  std::string whyNot;  // then, what it lacks
};

PiglitTest piglitTest(const Reproducer& reproducer);

}  // namespace clv::repro
