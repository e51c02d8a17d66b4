// How far a float builtin's result lies from the exact value. This measures; the allowed sets judge.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "reference/builtins/builtin.h"

namespace clv::builtins {

// The lanes of each argument of one call. A scalar argument fills all the lanes of a vector overload.
using ArgumentValues = std::array<std::array<double, kMaxLanes>, 3>;

struct Deviation {
  double exact = 0;  // to the precision of a double
  double size = 0;   // in the gauge's unit; meaningless unless both values are finite
  // Flushing, or a limit of the formula that defines the builtin, may replace the bound here.
  bool boundMayBeWaived = false;
};

struct ErrorGauge {
  enum class Unit : uint8_t {
    Ulp,
    Absolute,
    Scaled,  // the epsilon of the specification times the square of the greatest operand
  };
  Unit unit = Unit::Ulp;
  std::optional<double> bound;  // half an ulp where the result is correctly rounded or exact
  bool lanewise = true;         // a lane of the result depends on that lane of the arguments alone
  std::function<Deviation(const ArgumentValues&, unsigned lane, double seen)> measure;
};

// One for the result, and one for a second result that is a float. None if the exact value is not known.
std::vector<ErrorGauge> errorGaugesOf(const Builtin& builtin, const Signature& signature,
                                      const FloatMode& mode);

}  // namespace clv::builtins
