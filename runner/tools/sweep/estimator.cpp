// Why each margin holds.
//
// The reference trusts the host's double-precision estimate g of a function f to 40 bits. Let S be the
// greatest magnitude of f on a block, and e our estimate. Each margin encloses both f and g. A block is
// quartered until a level or cubic margin is at most 2^-12 ulp, or it has 256 inputs.
//
// Level: g at the first input, for a monotonic block with nearly equal ends. f lies between its ends, and
// the estimates of those, and g itself, are each within 2^-40 S. So the margin is the difference of the ends
// plus 2^-38 S.
//
// Cubic: through g at four inputs h apart, for a monotonic block. The remainder of interpolation is f's
// fourth derivative times h^4 t (t - 1) (t - 2) (t - 3) / 4!, and that product in t is at most 1 in
// magnitude from 0 to 3. curves.cpp derives a bound D on the derivative. The errors of the four values grow
// by at most the Lebesgue constant, 1.64. The differences are at most 8 S, so rounding adds less than
// 2^-44 S. With 2^-40 S for g, the margin is D h^4 / 23 + 2^-38 S.
//
// Rotation: sin a cos b + cos a sin b and the like, for sin, cos, sinpi and cospi where they turn. a is an
// input and b is up to 1,023 spacings, so both are floats and their sum is exact. This makes the one
// assumption beyond the reference's: the host's sine and cosine of a float are within 2^-48. Each of the
// four errors is weighted by a sine or a cosine, and a pair of those adds up to at most sqrt(2). So the
// result is within 2 sqrt(2) 2^-48 and three roundings, which is under r = 2^-46. The margin is
// r + 2^-39 |e|.
//
// Quotient of two rotations, for tan and tanpi. Its error d is at most r (1 + |e|) / |cos|, and
// 1 / |cos| <= 1 + |e| + d. So d <= 2 r (1 + |e|)^2 if r (1 + |e|) <= 1/2. Otherwise the margin exceeds |e|,
// and the reference decides. The margin is that bound plus 2^-39 |e|.
//
// All the rest take g at each input, with a margin of 2^-39 |e|, or none for an exact function.
#include "runner/tools/sweep/estimator.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>

#include "reference/builtins/math_declarations.h"

namespace clv::sweep {
namespace {

namespace math = builtins::math;

constexpr double kHostError = 0x1p-40;  // relative: what Function::host promises
// A margin is narrow enough at this share of the result, which is at most 2^-12 ulp.
constexpr double kNarrow = 0x1p-36;
// Stands for every result that is smaller. It is far below any float, and its square is still normal.
constexpr double kVanishing = 0x1p-500;

const math::Function& functionNamed(std::string_view name) {
  return builtins::findBuiltin(name)->evaluate.target<math::LanewiseEvaluator>()->function;
}

// Of 0, 1, 2 and more times the spacing of one binade. Each of those angles is a float.
struct Steps {
  std::array<double, kChunk> cosines, sines;
};

const Steps& stepsOf(double spacing, bool inHalfTurns) {
  struct Lazy {
    std::once_flag once;
    std::unique_ptr<Steps> steps;
  };
  static std::array<std::array<Lazy, 256>, 2> entries;
  Lazy& entry = entries[inHalfTurns ? 1 : 0][std::ilogb(spacing / leastSubnormal(kF32))];
  std::call_once(entry.once, [&] {
    entry.steps = std::make_unique<Steps>();
    for (size_t i = 0; i < kChunk; ++i) {
      const Angle angle(static_cast<double>(i) * spacing, inHalfTurns);
      entry.steps->cosines[i] = angle.cosine;
      entry.steps->sines[i] = angle.sine;
    }
  });
  return *entry.steps;
}

// Through four values that lie `gap` apart, from Newton's forward differences.
std::array<double, 4> cubicThrough(const std::array<double, 4>& values, double gap) {
  const double rise0 = values[1] - values[0], rise1 = values[2] - values[1], rise2 = values[3] - values[2];
  const double second = rise1 - rise0, third = rise2 - rise1 - second;
  return {values[0], (rise0 - second / 2 + third / 3) / gap, (second - third) / 2 / (gap * gap),
          third / 6 / (gap * gap * gap)};
}

}  // namespace

Angle::Angle(double x, bool inHalfTurns) {
  static const math::Function &kSine = functionNamed("sin"), &kCosine = functionNamed("cos"),
                              &kSinpi = functionNamed("sinpi"), &kCospi = functionNamed("cospi");
  const math::Point point{x, 0, 0, kF32};
  sine = (inHalfTurns ? kSinpi : kSine).host(point);
  cosine = (inHalfTurns ? kCospi : kCosine).host(point);
}

double Estimator::at(double x) const {
  const math::Point point{x, 0, 0, kF32};
  const double estimate = function_.host(point);
  if (!(std::abs(estimate) < kVanishing) || isExact()) return estimate;
  const bool isPrescribed = function_.prescribed != nullptr && function_.prescribed(point);
  return isPrescribed ? estimate : std::copysign(kVanishing, estimate);
}

std::optional<Approximation> Estimator::fit(const Block& block) const {
  if (std::isfinite(block.front())) {
    if (curve_.isMonotonic(block.span())) {
      if (std::optional<Approximation> fitted = fitMonotonic(block)) return fitted;
    } else if (curve_.wave != Curve::Wave::None) {
      return fitWave();
    }
  }
  if (block.count > Block::kLeast) return std::nullopt;
  return Approximation{.margin = {.relative = isExact() ? 0 : 2 * kHostError}};
}

std::optional<Approximation> Estimator::fitMonotonic(const Block& block) const {
  using enum Approximation::Method;
  const double front = at(block.front()), back = at(block.back());
  if (!std::isfinite(front) || !std::isfinite(back)) return std::nullopt;
  if (isExact()) return front == back ? std::optional(Approximation{Level, {}, {front}}) : std::nullopt;

  const double size = std::max(std::abs(front), std::abs(back)), fromHost = 4 * kHostError * size;
  const double narrow = kNarrow * std::max(std::min(std::abs(front), std::abs(back)), leastNormal(kF32));
  if (const double margin = std::abs(back - front) + fromHost; margin <= narrow)
    return Approximation{Level, {margin}, {front}};
  if (curve_.fourthDerivative == nullptr) return std::nullopt;

  const uint32_t gap = (block.count - 1) / 3;
  const double squaredWidth = (block.at(gap) - block.front()) * (block.at(gap) - block.front());
  // 23 in place of 4! makes up for the rounding of the bound itself.
  const double margin =
      curve_.fourthDerivative(block.span(), size) * squaredWidth * squaredWidth / 23 + fromHost;
  if (!(margin <= narrow)) return std::nullopt;
  return Approximation{
      Cubic, {margin}, cubicThrough({front, at(block.at(gap)), at(block.at(2 * gap)), back}, gap)};
}

Approximation Estimator::fitWave() const {
  constexpr double kError = 4 * Angle::kError;
  const Margin ofSum{kError, 2 * kHostError}, ofQuotient{2 * kError, 4 * kError + 2 * kHostError, 2 * kError};
  return {Approximation::Method::Rotation, curve_.wave == Curve::Wave::Tangent ? ofQuotient : ofSum};
}

void Estimator::fill(const Approximation& approximation, const Block& block, uint32_t place,
                     std::span<double> estimates) const {
  switch (approximation.method) {
    case Approximation::Method::Level:
      std::fill(estimates.begin(), estimates.end(), approximation.coefficients[0]);
      break;
    case Approximation::Method::Cubic: simd_.cubic(approximation.coefficients, place, estimates); break;
    case Approximation::Method::Rotation: fillWave(block, place, estimates); break;
    case Approximation::Method::Pointwise:
      for (double& estimate : estimates) estimate = at(block.at(place++));
      break;
  }
}

void Estimator::fillWave(const Block& block, uint32_t place, std::span<double> estimates) const {
  const double step = block.at(1) - block.front(), direction = step > 0 ? 1 : -1;
  const Steps& steps = stepsOf(std::abs(step), curve_.inHalfTurns);
  const auto [sine, cosine] = Angle(block.at(place), curve_.inHalfTurns);
  std::array weights{sine, direction * cosine, cosine, -direction * sine};
  if (curve_.wave == Curve::Wave::Cosine) weights = {weights[2], weights[3]};
  simd_.rotate(weights, curve_.wave == Curve::Wave::Tangent, steps.cosines.data(), steps.sines.data(),
               estimates);
}

double Estimator::binadeAt(double x) const {
  const double estimate = at(x);
  double ulp = ulpAt(kF32, estimate * (1 - 2 * kHostError));
  if (ulp != ulpAt(kF32, estimate * (1 + 2 * kHostError))) {
    math::Big<53> truncated;
    const bool isMore = function_.precise(truncated, {x, 0, 0, kF32}) != 0;
    const double magnitude = std::abs(mpfr_get_d(truncated, MPFR_RNDZ));
    ulp = ulpAt(kF32, isMore ? std::nextafter(magnitude, kInfinity) : magnitude);
  }
  return ulp * powerOfTwo(kF32.precision - 1);
}

void Estimator::narrowBinades(const Block& block, ScreenRules& rules) const {
  if (isExact() || !std::isfinite(block.front()) || !curve_.isMonotonic(block.span())) return;
  const double front = at(block.front()), back = at(block.back());
  if (!(front * back > 0) || !std::isfinite(front * back)) return;
  const double first = binadeAt(block.front()), last = binadeAt(block.back());
  rules.lowestBinade = std::min(first, last);
  rules.highestBinade = std::max(first, last);
}

}  // namespace clv::sweep
