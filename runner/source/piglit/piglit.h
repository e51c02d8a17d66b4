// The tests of piglit's cl-program-tester: a `.cl` file that starts with a `/*! ... !*/` comment, or a
// `.program_test` file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reference/plan/directives.h"
#include "reference/program/include_rule.h"

namespace clv::source {

// What a test says that an argument holds afterwards. Verdicts never rest on it; it checks the reference.
struct PiglitExpectation {
  unsigned argument = 0;
  ValueType type;
  std::vector<uint64_t> values;  // three for each 3-vector
  double tolerance = 0;
  bool inUlps = false;
};

struct PiglitTest {
  std::string name;
  std::string kernel;
  LaunchSpec spec;
  std::vector<PiglitExpectation> expected;
  bool meantToFail = false;
};

struct PiglitFile {
  std::string source;
  Directives directives;  // with a launch for each test
  std::vector<PiglitTest> tests;
};

bool isPiglitFile(std::string_view text, std::string_view path);
// Throws DirectiveError.
PiglitFile parsePiglit(std::string_view text, const std::string& path, const IncludeRule& rule = {});

}  // namespace clv::source
