// The calculus that lets a float function of one argument be checked in bulk. It says nothing of what is
// allowed. A Span here is finite, and lies within one binade or among the subnormals of one sign.
#pragma once

#include <cstdint>
#include <string_view>

#include "reference/builtins/math_function.h"

namespace clv::sweep {

using builtins::math::Span;

struct Curve {
  enum class Wave : uint8_t { None, Sine, Cosine, Tangent };

  // A bound on the fourth derivative over a span where the function is monotonic and at most `size`.
  double (*fourthDerivative)(const Span& span, double size) = nullptr;
  // Whether the function never rises, or never falls. A stretch of NaNs counts too.
  bool (*isMonotonic)(const Span& span) = [](const Span&) { return true; };
  // For magnitudes under the first or from the second on, so is its difference from any power of two times
  // the argument, of either sign.
  double followsBelow = 0, followsFrom = kInfinity;
  // Where it is not monotonic, it is this function of an angle.
  Wave wave = Wave::None;
  bool inHalfTurns = false;

  bool followsArgument(const Span& span) const {
    return span.greatestMagnitude() < followsBelow || span.leastMagnitude() >= followsFrom;
  }
};

// By the name in a function's declaration, which has no prefix. Nothing is assumed of one that is not listed.
Curve curveOf(std::string_view name);

}  // namespace clv::sweep
