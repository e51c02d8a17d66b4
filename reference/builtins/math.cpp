// Math Functions: the families together, and the half_ and native_ forms of some of their members.
#include "reference/builtins/math_families.h"
#include "reference/builtins/sections.h"

namespace clv::builtins {
namespace math {
namespace {

void divisionInputs(Inputs& inputs) {
  const Format format = inputs.format();
  for (int i = 0; i < 200; ++i) {
    const double sign = inputs.sign(), x = sign * inputs.anyMagnitude();
    inputs.add(x, inputs.anyMagnitude());
    inputs.add(x, x * inputs.magnitude(-8, 8));
    // The reciprocal of such a divisor is subnormal, though the quotient is not.
    const double huge = inputs.magnitude(format.emax - 2, format.emax);
    inputs.add(sign * huge, inputs.magnitude(format.emax - 2, format.emax));
  }
}

// Whether all magnitudes lie within 2^-`exponent` to 2^`exponent`.
bool liesWithin(const Span& span, int exponent) {
  return span.leastMagnitude() >= powerOfTwo(-exponent) && span.greatestMagnitude() <= powerOfTwo(exponent);
}

Tolerance relaxedQuotient(const Box& box, Tolerance strict) {
  return toleranceIf((box.x.lo == 0 || liesWithin(box.x, 62)) && liesWithin(box.y, 62), strict);
}

Tolerance relaxedReciprocal(const Box& box, Tolerance strict) {
  return toleranceIf(liesWithin(box.x, 126), strict);
}

// These two exist only with a prefix.
constexpr Function kDivide{.name = "divide",
                           .shape = kBinary,
                           .host = [](const Point& p) { return p.x / p.y; },
                           .precise = viaMpfr<mpfr_div>,
                           .prescribed = atEitherEdge,
                           .relaxed = {relaxedQuotient},
                           .inputs = divisionInputs};

constexpr Function kRecip{
    .name = "recip",
    .host = [](const Point& p) { return 1 / p.x; },
    .precise = [](mpfr_ptr result,
                  const Point& p) { return mpfr_ui_div(result, 1, Big<53>(p.x), MPFR_RNDZ); },
    .prescribed = atEdge,
    .relaxed = {relaxedReciprocal},
    .inputs = divisionInputs};

bool beyondHalfAngles(const Point& p) { return std::isfinite(p.x) && std::abs(p.x) > 0x1p16; }

Builtin withPrefix(std::string_view prefix, Function function) {
  function.shape.floatOnly = true;
  Builtin builtin = declare(Section::Math, function);
  builtin.name.insert(0, prefix);
  return builtin;
}

// The edge cases still bind, and subnormals may be flushed on any device. Unsafe math relaxes it with the
// function that it stands for.
Builtin halfForm(Function function, bool (*undefined)(const Point&)) {
  function.accuracy = {.f32 = kHalfFormUlps};
  function.undefined = undefined;
  function.alwaysMayFlush = true;
  function.roundedOnRequest = false;
  return withPrefix("half_", function);
}

// Its error, its domain and so its edge cases are implementation-defined. In practice it is no worse than
// both its half_ form and its relaxed one.
Builtin nativeForm(Function function) {
  function.accuracy = kUnbounded;
  function.prescribed = nullptr;
  function.practical = [](const Box&) { return Tolerance{kHalfFormUlps}; };
  function.alwaysMayFlush = function.alwaysRelaxed = true;
  function.roundedOnRequest = false;
  return withPrefix("native_", function);
}

}  // namespace
}  // namespace math

std::vector<Builtin> mathBuiltins() {
  using namespace math;
  std::vector<Builtin> builtins;
  for (auto family : {trigonometricFamily, exponentialFamily, powerFamily, exactFamily}) {
    for (Builtin& builtin : family()) builtins.push_back(std::move(builtin));
  }
  for (const Function* function : {&kSin, &kCos, &kTan}) {
    builtins.push_back(halfForm(*function, beyondHalfAngles));
    builtins.push_back(nativeForm(*function));
  }
  for (const Function* function :
       {&kDivide, &kRecip, &kExp, &kExp2, &kExp10, &kLog, &kLog2, &kLog10, &kPowr, &kRsqrt, &kSqrt}) {
    builtins.push_back(halfForm(*function, nullptr));
    builtins.push_back(nativeForm(*function));
  }
  return builtins;
}

}  // namespace clv::builtins
