// What lies behind the Builtin of a float function, for those who need more than its allowed sets.
#pragma once

#include <optional>

#include "reference/builtins/math_function.h"

namespace clv::builtins::math {

// The target of Builtin::evaluate, where declare() made it.
struct LanewiseEvaluator {
  Function function;
  std::optional<Function> second;

  void operator()(const Call& call) const;
};

Tolerance declaredTolerance(const Function& function, const Context& context);

struct GeometricRule {
  enum class Quantity : uint8_t { Dot, Cross, Distance, Direction };
  Quantity quantity;
  double ulps;  // of a distance or a direction
  bool fast;
};
GeometricRule geometricRuleOf(std::string_view name, ValueType operand);

}  // namespace clv::builtins::math
