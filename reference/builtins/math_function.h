// The declaration of a float builtin that works lane by lane, and the engine that evaluates it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "reference/builtins/builtin.h"
#include "reference/builtins/math_context.h"
#include "reference/builtins/math_image.h"
#include "reference/builtins/math_inputs.h"

namespace clv::builtins::math {

// One value of each argument, in the order of the parameters. Doubles carry the ints too.
struct Point {
  double x, y, z;
  Format format;
};

// One value, or finite values of one sign without zero.
struct Span {
  double lo = 0, hi = 0;

  bool isPoint() const { return !(lo < hi); }
  bool contains(double value) const { return lo <= value && value <= hi; }
  double leastMagnitude() const { return std::min(std::abs(lo), std::abs(hi)); }
  double greatestMagnitude() const { return std::max(std::abs(lo), std::abs(hi)); }
};

struct Box {
  Span x, y, z;
  Format format;
};

// In ulps. A column for the embedded profile is given only where it differs.
struct Accuracy {
  double f16 = kCorrectlyRounded, f32 = kCorrectlyRounded, f64 = kCorrectlyRounded;
  double embeddedF16 = f16, embeddedF32 = f32;

  constexpr double of(Format format, bool embedded) const {
    if (format == kF64) return f64;
    if (format == kF32) return embedded ? embeddedF32 : f32;
    return embedded ? embeddedF16 : f16;
  }
};
constexpr Accuracy kUnbounded{.f16 = kNoBound, .f32 = kNoBound, .f64 = kNoBound};

struct Shape {
  unsigned arity = 1;
  bool intExponent = false;  // the second parameter is an int
  bool intResult = false;
  unsigned broadcast = 0;  // a bit for each parameter that is scalar in a second vector overload
  bool floatOnly = false;

  constexpr bool isInt(unsigned parameter) const { return intExponent && parameter == 1; }
};
constexpr Shape kBinary{.arity = 2}, kWithExponent{.arity = 2, .intExponent = true};

// A lane in a formula. Its operations have the freedoms of the language's own, but are never regrouped.
struct Term {
  const Context& context;
  Lane lane;
};

// What -cl-unsafe-math-optimizations allows a function in the specification's table for it.
struct Relaxed {
  Tolerance (*tolerance)(const Box&, Tolerance strict) = nullptr;
  // A listed identity, where that may be worse than the tolerance.
  Lane (*derivation)(const Term& x, const Term& y) = nullptr;
  // Makes a practical tolerance of the table's, where that has none or one that the plain formula cannot
  // meet.
  Tolerance (*practical)(const Box&, Tolerance table) = nullptr;
  bool hasNativeForm = false;  // to which the table gives a tighter bound than that form has
};

// Within a Box, a function must be monotonic in each argument, unless `interior` makes up for it.
struct Function {
  std::string_view name;
  Shape shape;
  // In double: exact where there is no `precise`, and correctly rounded where the bound for double is;
  // otherwise right to 40 bits for half and float arguments, and exact where NaN or prescribed.
  double (*host)(const Point&) = nullptr;
  // Rounds toward zero, and returns MPFR's ternary value.
  int (*precise)(mpfr_ptr result, const Point&) = nullptr;
  Accuracy accuracy;
  double absoluteError = 0;
  // Where "Edge Case Behavior" or C99's Annex F.9 gives a result that is a float.
  bool (*prescribed)(const Point&) = nullptr;
  // Where the value is undefined. It holds at a corner of any Box in which it holds.
  bool (*undefined)(const Point&) = nullptr;
  // Includes the extremes inside a Box, and the results on either side of a pole or a jump.
  void (*interior)(const Box&, Image&) = nullptr;
  // Includes the other results that the specification permits at a point.
  void (*alternatives)(const Point&, const Context&, Image&) = nullptr;
  // Adjusts the tolerance where the specification's bound cannot be met.
  Tolerance (*tolerance)(const Box&, Tolerance declared) = nullptr;
  // For a format in which `accuracy` has no bound.
  Tolerance (*practical)(const Box&) = nullptr;
  Relaxed relaxed;
  Operand operands = Operand::Rounded;
  bool splitsAtOne = false;   // its domain or its edge cases change where the first argument is 1 or -1
  bool wholeResults = false;  // every finite result is a whole number
  bool selects = false;       // the result is one of the operands, chosen by comparing them
  bool mayBeDerived = false;  // exact, yet unsafe math may put arithmetic in its place
  bool alwaysMayFlush = false;
  bool alwaysRelaxed = false;     // its practical tolerance is that of unsafe math, whatever the options
  bool roundedOnRequest = false;  // under -cl-fp32-correctly-rounded-divide-sqrt
  void (*inputs)(Inputs&) = nullptr;
};

Lane evaluate(const Function& function, const Context& context, std::span<const Lane* const> arguments);
// Includes the function's result at a point, with its allowance for error.
void includeResult(const Function& function, const Point& point, Image& image);

// `second` gives what the builtin stores through its pointer.
Builtin declare(Section section, const Function& function, const std::optional<Function>& second = {});
std::vector<Signature> signaturesOf(const Shape& shape);
// As the coverage table prints a bound.
std::string describeUlps(double ulps);

// Adapts one of MPFR's functions to Function::precise.
template <auto Operation>
int viaMpfr(mpfr_ptr result, const Point& p) {
  using Type = decltype(Operation);
  Big<53> x(p.x);
  if constexpr (std::is_invocable_v<Type, mpfr_ptr, mpfr_srcptr, mpfr_rnd_t>) {
    return Operation(result, x, MPFR_RNDZ);
  } else if constexpr (std::is_invocable_v<Type, mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t>) {
    return Operation(result, x, static_cast<long>(p.y), MPFR_RNDZ);
  } else if constexpr (std::is_invocable_v<Type, mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t>) {
    return Operation(result, x, Big<53>(p.y), MPFR_RNDZ);
  } else {
    return Operation(result, x, Big<53>(p.y), Big<53>(p.z), MPFR_RNDZ);
  }
}

// Adapts one of the host's functions of one argument to Function::host.
template <double (*Operation)(double)>
double viaLibm(const Point& p) {
  return Operation(p.x);
}

inline bool isEdge(double value) { return value == 0 || !std::isfinite(value); }
inline bool isWhole(double value) { return std::isfinite(value) && value == std::trunc(value); }
inline bool isOdd(double value) { return std::abs(std::fmod(value, 2)) == 1; }
inline bool holdsWholeNumber(const Span& span) { return std::ceil(span.lo) <= span.hi; }

inline bool atZero(const Point& p) { return p.x == 0; }
inline bool atOne(const Point& p) { return p.x == 1; }
inline bool atEdge(const Point& p) { return isEdge(p.x); }
inline bool atEdgeOrOne(const Point& p) { return isEdge(p.x) || p.x == 1; }
inline bool atEitherEdge(const Point& p) { return isEdge(p.x) || isEdge(p.y); }

constexpr double kHalfFormUlps = 8192;
// The relaxed bound of most functions that may also be derived from others.
constexpr double kDerivedUlps = 8192;
inline Tolerance relaxedDerived(const Box& /*box*/, Tolerance /*strict*/) { return {kDerivedUlps}; }
constexpr Tolerance toleranceIf(bool inDomain, Tolerance tolerance) {
  return inDomain ? tolerance : Tolerance{kNoBound};
}

Term operator+(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);
Term operator/(const Term& a, const Term& b);
Term constant(const Context& context, double value);
Term apply(const Function& function, const Term& x);

}  // namespace clv::builtins::math
