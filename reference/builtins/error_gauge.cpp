#include "reference/builtins/error_gauge.h"

#include "reference/builtins/math_declarations.h"

namespace clv::builtins {
namespace math {
namespace {

using Unit = ErrorGauge::Unit;
using Exact = Big<128>;

// `exact` is rounded toward zero, and `inexact` says that the true value lies beyond it.
Deviation deviationInUlps(Format format, Exact& exact, bool inexact, double seen) {
  Deviation deviation{.exact = mpfr_get_d(exact, MPFR_RNDN)};
  if (mpfr_number_p(exact) == 0 || !std::isfinite(seen)) return deviation;
  // The ulp is the smaller gap at a power of two, and the greater one just beyond it.
  double magnitude = std::abs(mpfr_get_d(exact, MPFR_RNDA));
  if (inexact && mpfr_cmpabs(exact, Big<53>(magnitude)) == 0)
    magnitude = std::nextafter(magnitude, kInfinity);
  Exact error;
  mpfr_sub_d(error, exact, seen, MPFR_RNDN);
  mpfr_div_d(error, error, ulpAt(format, std::min(magnitude, greatestFinite(format))), MPFR_RNDN);
  deviation.size = std::abs(mpfr_get_d(error, MPFR_RNDZ));
  return deviation;
}

bool isPowerOfTwo(double value) {
  int exponent = 0;
  return std::abs(std::frexp(value, &exponent)) == 0.5;
}

Deviation deviationInUlps(const Function& function, const Point& point, double seen) {
  const double estimate = function.host(point);
  if (std::isnan(estimate)) return {estimate};
  const bool isExact =
      function.precise == nullptr || (function.prescribed != nullptr && function.prescribed(point));
  // A double gives the error of a half or a float to five digits, unless it leaves the binade in doubt.
  const bool suffices = point.format != kF64 && (seen == estimate || !isPowerOfTwo(estimate));
  if (isExact || suffices) return {estimate, std::abs(seen - estimate) / ulpAt(point.format, estimate)};
  Exact exact;
  const int ternary = function.precise(exact, point);
  return deviationInUlps(point.format, exact, ternary != 0, seen);
}

Deviation measure(const Function& function, const Context& context, const Point& point, double seen) {
  Deviation deviation;
  if (function.absoluteError > 0) {
    deviation.exact = function.host(point);
    deviation.size = std::abs(seen - deviation.exact);
  } else {
    deviation = deviationInUlps(function, point, seen);
  }
  const Tolerance declared = declaredTolerance(function, context);
  if (function.tolerance != nullptr && declared.ulps != kNoBound) {
    const Box box{{point.x, point.x}, {point.y, point.y}, {point.z, point.z}, point.format};
    const Tolerance adjusted = function.tolerance(box, declared);
    deviation.boundMayBeWaived =
        adjusted.ulps > declared.ulps || adjusted.absolute > declared.absolute * 1.001;
  }
  deviation.boundMayBeWaived |= context.mayFlush(point.x) || context.mayFlush(point.y) ||
                                context.mayFlush(point.z) || (seen == 0 && context.mayFlush(deviation.exact));
  return deviation;
}

ErrorGauge lanewiseGauge(const Function& function, Format format, FloatMode mode) {
  const Tolerance declared = declaredTolerance(function, Context(format, mode));
  ErrorGauge gauge{.unit = function.absoluteError > 0 ? Unit::Absolute : Unit::Ulp};
  // The relaxed bounds differ from one argument to the next.
  if (declared.ulps != kNoBound && !mode.unsafeMath) {
    const double rounding = mode.of(format).truncates ? 1 : 0.5;
    gauge.bound = declared.absolute > 0 ? declared.absolute : std::max(declared.ulps, rounding);
  }
  gauge.measure = [&function, format, mode](const ArgumentValues& values, unsigned lane, double seen) {
    Context context(format, mode);
    context.support.mayFlush |= function.alwaysMayFlush;
    return measure(function, context, {values[0][lane], values[1][lane], values[2][lane], format}, seen);
  };
  return gauge;
}

bool isMeasurable(const Function& function, Format format) {
  // Without MPFR, the host gives a double's exact value only for a function that does not round.
  const bool known = format != kF64 || function.precise != nullptr || function.accuracy.f64 != kNoBound;
  return known && function.host != nullptr && !function.shape.intResult;
}

class GeometricMeasure {
 public:
  GeometricMeasure(GeometricRule rule, ValueType operand, const FloatMode& mode)
      : rule_(rule),
        format_(formatOf(operand.scalar)),
        width_(rule.quantity == Quantity::Cross ? 3 : operand.lanes),
        mayFlush_(Context(format_, mode).support.mayFlush) {}

  bool isProduct() const { return rule_.quantity == Quantity::Dot || rule_.quantity == Quantity::Cross; }
  double bound() const {
    if (!isProduct()) return rule_.ulps;
    return rule_.quantity == Quantity::Dot ? 2 * width_ - 1 : 3;
  }

  Deviation operator()(const ArgumentValues& values, unsigned lane, double seen) const {
    double greatest = 0;
    bool flushed = false, finite = true;
    for (unsigned i = 0; i < width_; ++i) {
      for (const double value : {values[0][i], values[1][i]}) {
        greatest = std::fmax(greatest, std::abs(value));
        flushed |= isFlushable(value);
        finite &= std::isfinite(value);
      }
    }
    Deviation deviation =
        isProduct() ? ofProducts(values, lane, greatest, seen) : ofLength(values, lane, seen);
    deviation.boundMayBeWaived |= flushed || !finite || (seen == 0 && isFlushable(deviation.exact));
    return deviation;
  }

 private:
  using Quantity = GeometricRule::Quantity;

  bool isFlushable(double value) const {
    return mayFlush_ && value != 0 && std::abs(value) < leastNormal(format_);
  }

  Deviation ofProducts(const ArgumentValues& values, unsigned lane, double greatest, double seen) const {
    Exact sum;
    const auto add = [&](double a, double b) { mpfr_fma(sum, Big<53>(a), Big<53>(b), sum, MPFR_RNDN); };
    if (rule_.quantity == Quantity::Dot) {
      for (unsigned i = 0; i < width_; ++i) add(values[0][i], values[1][i]);
    } else if (lane < 3) {
      add(values[0][(lane + 1) % 3], values[1][(lane + 2) % 3]);
      add(-values[0][(lane + 2) % 3], values[1][(lane + 1) % 3]);
    }
    const double exact = mpfr_get_d(sum, MPFR_RNDN);
    const double unit = greatest * greatest * epsilonOf(format_ == kF16 ? kF16 : kF32);
    const double underflow = mayFlush_ ? leastNormal(format_) : leastSubnormal(format_);
    mpfr_sub_d(sum, sum, seen, MPFR_RNDN);
    const double error = std::abs(mpfr_get_d(sum, MPFR_RNDN));
    return {exact, error == 0 ? 0 : error / unit, unit < 16 * underflow};
  }

  Deviation ofLength(const ArgumentValues& values, unsigned lane, double seen) const {
    Big<256> length, term;
    int inexact = 0;
    for (unsigned i = 0; i < width_; ++i) {
      inexact |= mpfr_sub(term, Big<53>(values[0][i]), Big<53>(values[1][i]), MPFR_RNDN);
      inexact |= mpfr_fma(length, term, term, length, MPFR_RNDN);
    }
    const bool squaresUnderflow = rule_.fast && mpfr_cmp_d(length, 0x1p-100) < 0;
    inexact |= mpfr_sqrt(length, length, MPFR_RNDN);
    Exact exact;
    if (rule_.quantity == Quantity::Distance) {
      inexact |= mpfr_set(exact, length, MPFR_RNDZ);
    } else if (mpfr_zero_p(length) == 0) {
      inexact |= mpfr_d_div(exact, values[0][lane], length, MPFR_RNDZ);
    }
    Deviation deviation = deviationInUlps(format_, exact, inexact != 0, seen);
    deviation.boundMayBeWaived = squaresUnderflow;
    return deviation;
  }

  GeometricRule rule_;
  Format format_;
  unsigned width_;
  bool mayFlush_;
};

ErrorGauge geometricGauge(std::string_view name, ValueType operand, const FloatMode& mode) {
  const GeometricMeasure geometric(geometricRuleOf(name, operand), operand, mode);
  ErrorGauge gauge{
      .unit = geometric.isProduct() ? Unit::Scaled : Unit::Ulp, .lanewise = false, .measure = geometric};
  const Context context(formatOf(operand.scalar), mode);
  if (context.boundsHold() && (!mode.embedded || context.format == kF64))
    gauge.bound = geometric.bound() * (context.support.truncates ? 2 : 1);
  return gauge;
}

}  // namespace
}  // namespace math

std::vector<ErrorGauge> errorGaugesOf(const Builtin& builtin, const Signature& signature,
                                      const FloatMode& mode) {
  if (signature.parameters.empty() || !isFloat(signature.parameters[0].scalar)) return {};
  const Builtin& declaration = declarationOf(builtin, signature);
  if (declaration.section == Section::Geometric)
    return {math::geometricGauge(declaration.name, signature.parameters[0], mode)};
  const auto* lanewise = declaration.evaluate.target<math::LanewiseEvaluator>();
  const Format format = formatOf(signature.parameters[0].scalar);
  if (lanewise == nullptr || !math::isMeasurable(lanewise->function, format)) return {};
  std::vector<ErrorGauge> gauges{math::lanewiseGauge(lanewise->function, format, mode)};
  if (lanewise->second && math::isMeasurable(*lanewise->second, format))
    gauges.push_back(math::lanewiseGauge(*lanewise->second, format, mode));
  return gauges;
}

}  // namespace clv::builtins
