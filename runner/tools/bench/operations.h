// The builtins and operators whose chains are timed, and the values that they get.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/builtins/builtin.h"

namespace clv::bench {

struct Operation {
  std::string name;
  builtins::Signature signature;
  const builtins::Builtin* builtin = nullptr;  // or else an operator
  std::string symbol;                          // of an operator

  // As in the corpus's ids: "float4", "float4_int".
  std::string overload() const;
  std::vector<std::string> features() const;
  std::string call(std::vector<std::string> arguments, const std::string& secondResult) const;

  // Whether it can take its own result for ever, given the right operands: float + - * mad and fma.
  bool feedsItself() const;
  // Whether it is a few instructions, next to which a loop's own would count.
  bool isCheap() const;
  double flopsPerLane() const;
  // Contents for a `// clverdict: arg` line: ordinary values, whose results are defined and normal.
  std::string inputsOf(size_t parameter) const;
};

// Every overload of the math, integer, common and geometric builtins, and of the operators.
std::vector<Operation> allOperations();

bool isOneOf(const std::string& name, const std::string& globs);

}  // namespace clv::bench
