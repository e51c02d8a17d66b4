// The families of "Math Functions", and the members on which other declarations are built.
#pragma once

#include <vector>

#include "reference/builtins/math_function.h"

namespace clv::builtins::math {

std::vector<Builtin> trigonometricFamily();
std::vector<Builtin> exponentialFamily();
std::vector<Builtin> powerFamily();
std::vector<Builtin> exactFamily();

extern const Function kSin, kCos, kTan;
extern const Function kExp, kExp2, kExp10, kLog, kLog2, kLog10;
extern const Function kSqrt, kRsqrt, kPowr;
extern const Function kFabs;

inline std::vector<Builtin> declareAll(Section section, std::initializer_list<const Function*> functions) {
  std::vector<Builtin> builtins;
  for (const Function* function : functions) builtins.push_back(declare(section, *function));
  return builtins;
}

}  // namespace clv::builtins::math
