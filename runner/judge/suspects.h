// What a kernel's text suggests about the part of a driver that it exercises. Guesses, for grouping only.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clv::judge {

struct Suspects {
  std::set<std::string> families;  // of the builtins that it calls
  bool loops = false, sums = false, barriers = false, atomics = false, writesImages = false;
  bool printsVectors = false;
  bool small = false;  // a few statements, with no loop or barrier
};

// Words and single marks, without comments and without the other kernels.
std::vector<std::string_view> tokensOfKernel(std::string_view source, std::string_view kernel);
Suspects suspectsIn(std::string_view source, std::string_view kernel);

// One name for the builtins that drivers tend to implement with the same code: `convert_*_sat`.
std::string familyOf(std::string_view builtin);

}  // namespace clv::judge
