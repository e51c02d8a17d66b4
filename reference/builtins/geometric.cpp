// Geometric Functions.
#include <fmt/core.h>

#include "reference/builtins/math_declarations.h"
#include "reference/builtins/sections.h"

namespace clv::builtins {
namespace math {
namespace {

constexpr unsigned kMaxWidth = 4;

// In ulps, for vectors of n lanes: base + perLane * n.
struct LinearBound {
  double base = 0, perLane = 0;
};

struct Geometric {
  std::string_view name;
  unsigned arity = 1;
  bool vectorResult = false;
  uint8_t leastWidth = 1;
  void (*evaluate)(const Geometric&, const Call&) = nullptr;
  LinearBound f16, f32, f64;
  std::string_view absoluteBound;  // in place of those: how many epsilons of the greatest operand's square
  bool fast = false;               // float only, and defined by a plain sum of squares

  constexpr const LinearBound& of(Format format) const {
    return format == kF16 ? f16 : format == kF32 ? f32 : f64;
  }
};

// The members of a set other than NaN, with one zero; empty if lo > hi.
Span numbersOf(const FloatSet& set) { return {set.ends().lo, set.ends().hi}; }

// The first lanes of each argument of a call.
struct Operands {
  Operands(const Call& call, unsigned lanes, Operand operand)
      : context(formatOf(call.signature.result.scalar), call.mode), width(lanes) {
    std::array<const Lane*, 2 * kMaxWidth> all{};
    size_t count = 0;
    for (const Lane* argument : call.arguments) {
      for (unsigned i = 0; i < width; ++i) all[count++] = argument + i;
    }
    verdict = inherited(std::span(all).first(count));
    for (size_t i = 0; i < count && !verdict; ++i) {
      const FloatSet values = context.valuesOf(*all[i], operand);
      (i < width ? p : q)[i % width] = values;
      verdict = context.ruledOut(values);
      exact &= all[i]->isExact();
      const Span numbers = numbersOf(values);
      mayBeNan |= values.nan;
      mustBeNan |= numbers.lo > numbers.hi;
      if (numbers.lo <= numbers.hi) greatest = std::max(greatest, numbers.greatestMagnitude());
      mayBeFlushed |= context.support.mayFlush && hasSubnormal(context.format, values);
    }

    const bool profileHasBound = !context.mode.embedded || context.format == kF64 || context.mode.practical;
    if (!verdict && !(context.boundsHold() && profileHasBound))
      verdict = Lane::unknown(Cause::NoAccuracyBound);
  }

  Image imageWithin(const Geometric& function) const {
    const LinearBound& bound = function.of(context.format);
    return {context.format, context.support, {(bound.base + bound.perLane * width) * truncationFactor()}};
  }
  // The bounds add up errors of half an ulp, which truncation doubles.
  double truncationFactor() const { return context.support.truncates ? 2 : 1; }
  Lane resultOf(const FloatSet& allowed, bool withinBound = true) const {
    const bool edgeCaseWaived = context.mode.unsafeMath && (mayBeNan || greatest == kInfinity);
    return edgeCaseWaived ? Lane::unknown(Cause::NoAccuracyBound)
                          : context.resultOf(allowed, withinBound && exact && !mayBeFlushed);
  }

  Context context;
  unsigned width;
  std::array<FloatSet, kMaxWidth> p, q;
  std::optional<Lane> verdict;  // of every lane of the result, whatever the values
  double greatest = 0;
  bool exact = true, mayBeNan = false, mustBeNan = false, mayBeFlushed = false;
};

// A sum of products, within an absolute bound that grows with the square of the greatest operand.
class ProductSum {
 public:
  explicit ProductSum(const Operands& operands) : operands_(operands) {}

  void add(const FloatSet& a, const FloatSet& b, double sign = 1) {
    ++terms_;
    allowed_.nan |= a.nan || b.nan;
    const Span x = numbersOf(a), y = numbersOf(b);
    onlyNan_ |= x.lo > x.hi || y.lo > y.hi;
    const auto [lo, hi] =
        std::minmax({sign * x.lo * y.lo, sign * x.lo * y.hi, sign * x.hi * y.lo, sign * x.hi * y.hi});
    sum_ = {sum_.lo + lo, sum_.hi + hi};
    partialSums_ = {partialSums_.lo + std::min(lo, 0.0), partialSums_.hi + std::max(hi, 0.0)};
  }

  Lane result() {
    if (onlyNan_) return operands_.resultOf(allowed_);
    const Context& context = operands_.context;
    const Format format = context.format;
    const double operations = 2 * terms_ - 1, greatest = operands_.greatest;
    if (!std::isfinite(greatest * greatest * 2 * kMaxWidth)) return Lane::unknown(Cause::NoAccuracyBound);
    // The specification has float's epsilon for double too. The last factor covers the host's roundings.
    const double epsilon = epsilonOf(format == kF16 ? kF16 : kF32) * operands_.truncationFactor();
    // Its bound forgets that each operation may underflow, and that a partial sum may overflow.
    const double underflow = context.support.mayFlush ? leastNormal(format) : leastSubnormal(format);
    const double error = operations * (greatest * greatest * epsilon + underflow) * (1 + 0x1p-26);
    const double lo = roundTo(format, sum_.lo - error, Rounding::Up);
    const double hi = roundTo(format, sum_.hi + error, Rounding::Down);
    if (lo <= hi) allowed_.add(FloatSet::between(format, lo, hi));
    const bool upward = partialSums_.hi + error > greatestFinite(format);
    const bool downward = partialSums_.lo - error < -greatestFinite(format);
    if ((upward || downward) && context.support.truncates) return Lane::unknown(Cause::NoAccuracyBound);
    if (upward) allowed_.add(kInfinity);
    if (downward) allowed_.add(-kInfinity);
    allowed_.nan |= upward && downward;
    if (context.support.mayFlush && hasSubnormal(format, allowed_))
      allowed_.positiveZero = allowed_.negativeZero = true;
    const bool overflowWidens = (upward && lo != kInfinity) || (downward && hi != -kInfinity);
    return operands_.resultOf(allowed_, !overflowWidens);
  }

 private:
  const Operands& operands_;
  FloatSet allowed_;
  Span sum_, partialSums_;
  int terms_ = 0;
  bool onlyNan_ = false;
};

void dot(const Geometric& /*function*/, const Call& call) {
  const Operands operands(call, call.signature.parameters[0].lanes, Operand::Rounded);
  if (operands.verdict) {
    *call.result = *operands.verdict;
    return;
  }
  ProductSum sum(operands);
  for (unsigned i = 0; i < operands.width; ++i) sum.add(operands.p[i], operands.q[i]);
  *call.result = sum.result();
}

// The fourth lanes are no operands: kernels often leave them unset.
void cross(const Geometric& /*function*/, const Call& call) {
  const Operands operands(call, 3, Operand::Rounded);
  if (call.signature.result.lanes == 4) call.result[3] = operands.context.resultOf(FloatSet::of(0), true);
  for (unsigned i = 0; i < 3; ++i) {
    if (operands.verdict) {
      call.result[i] = *operands.verdict;
      continue;
    }
    const unsigned next = (i + 1) % 3, last = (i + 2) % 3;
    ProductSum sum(operands);
    sum.add(operands.p[next], operands.q[last]);
    sum.add(operands.p[last], operands.q[next], -1);
    call.result[i] = sum.result();
  }
}

// A magnitude, as a difference that no double need hold.
struct Gap {
  double upper = 0, lower = 0;

  double estimate() const { return upper - lower; }
  friend bool operator==(const Gap&, const Gap&) = default;
};
using Gaps = std::array<Gap, kMaxWidth>;

// The least and the greatest magnitude of each lane of a vector.
struct Extent {
  Gaps least, greatest;

  void set(unsigned lane, const Span& p, const Span& q = {}) {
    least[lane] = p.lo > q.hi ? Gap{p.lo, q.hi} : q.lo > p.hi ? Gap{q.lo, p.hi} : Gap{};
    // Rounding may hide which end is farther from the other span; the midpoints then tell.
    const Gap up{p.hi, q.lo}, down{q.hi, p.lo};
    const bool upIsGreater = up.estimate() != down.estimate() ? up.estimate() > down.estimate()
                                                              : p.hi / 2 + p.lo / 2 > q.hi / 2 + q.lo / 2;
    greatest[lane] = upIsGreater ? up : down;
    if (std::isnan(greatest[lane].estimate())) greatest[lane] = {kInfinity, 0};
  }

  // Lanes below the threshold may count as zero.
  void flushBelow(double threshold) {
    for (Gap& gap : least) {
      if (gap.estimate() < threshold) gap = {};
    }
  }
};

double sumOfSquares(const Gaps& gaps) {
  double sum = 0;
  for (const Gap& gap : gaps) sum += gap.estimate() * gap.estimate();
  return sum;
}

// To keep a sum of squares in range is an edge case, which unsafe math waives.
bool maySquareOutOfRange(const Context& context, const Extent& extent) {
  const Format format = context.format;
  return context.mode.unsafeMath && (sumOfSquares(extent.greatest) > greatestFinite(format) / 2 ||
                                     sumOfSquares(extent.least) < leastNormal(format) / epsilonOf(format));
}

// Gives whether any step was inexact.
bool lengthOf(mpfr_ptr length, const Gaps& gaps, mpfr_rnd_t rounding) {
  Big<256> sum, term;
  int inexact = 0;
  for (const Gap& gap : gaps) {
    if (gap.upper == gap.lower) continue;
    inexact |= mpfr_sub(term, Big<53>(gap.upper), Big<53>(gap.lower), rounding);
    inexact |= mpfr_sqr(term, term, rounding);
    inexact |= mpfr_add(sum, sum, term, rounding);
  }
  return (inexact | mpfr_sqrt(length, sum, rounding)) != 0;
}

void includeLength(const Gaps& gaps, Image& image) {
  if (image.includeEstimate(std::sqrt(sumOfSquares(gaps)))) return;
  Big<64> length;
  const bool inexact = lengthOf(length, gaps, MPFR_RNDZ);
  image.include(length, inexact ? 1 : 0);
}

// One lane over the length of a vector in which it replaces the lane at `index`.
void includeDirection(double lane, unsigned index, Gaps gaps, Image& image) {
  if (lane == 0) return image.include(0);
  gaps[index] = {std::abs(lane), 0};
  if (image.includeEstimate(lane / std::sqrt(sumOfSquares(gaps)))) return;
  Big<256> length;
  const bool inexact = lengthOf(length, gaps, MPFR_RNDA);
  Big<64> direction;
  const int ternary = mpfr_div(direction, Big<53>(lane), length, MPFR_RNDZ);
  image.include(direction, inexact ? 1 : ternary);
}

// Where the sums of squares in the fast_ functions leave float's normal range, with room for rounding.
constexpr double kLeastSquarable = 0x1p-63, kSquaresOverflow = 0x1p128 * (1 - 0x1p-20);
constexpr double kSquaresUnderflow = 0x1p-126 * (1 + 0x1p-20);

// For length too, which is the distance from zero.
void distance(const Geometric& function, const Call& call) {
  const Operands operands(call, call.signature.parameters[0].lanes,
                          function.arity == 2 ? Operand::Contractible : Operand::Rounded);
  if (operands.verdict) {
    *call.result = *operands.verdict;
    return;
  }
  Image image = operands.imageWithin(function);
  bool mayBeNan = operands.mayBeNan, mustBeNan = operands.mustBeNan, mayBeInfinite = false;
  Extent extent;
  for (unsigned i = 0; i < operands.width; ++i) {
    const Span p = numbersOf(operands.p[i]), q = function.arity == 2 ? numbersOf(operands.q[i]) : Span{};
    if (p.lo > p.hi || q.lo > q.hi) continue;
    const bool cancels =
        (p.hi == kInfinity && q.hi == kInfinity) || (p.lo == -kInfinity && q.lo == -kInfinity);
    mayBeNan |= cancels;
    if (cancels && p.isPoint() && q.isPoint()) {
      mustBeNan = true;
      continue;
    }
    extent.set(i, p, q);
    mayBeInfinite |= extent.greatest[i].estimate() > greatestFinite(operands.context.format);
  }
  if (mayBeNan) image.include(kNan);
  if (mustBeNan) {
    if (mayBeInfinite) image.include(kInfinity);  // as hypot has it
    *call.result = operands.resultOf(image.allowed());
    return;
  }
  if (maySquareOutOfRange(operands.context, extent)) {
    *call.result = Lane::unknown(Cause::NoAccuracyBound);
    return;
  }
  if (operands.context.support.mayFlush) extent.flushBelow(leastNormal(operands.context.format));
  if (function.fast) {
    // A subnormal square may be flushed, or rounded up.
    extent.flushBelow(kLeastSquarable);
    for (Gap& gap : extent.greatest) {
      if (gap.estimate() > 0 && gap.estimate() < kLeastSquarable)
        gap = {std::hypot(gap.estimate(), 0x1p-74), 0};
    }
    if (sumOfSquares(extent.greatest) > kSquaresOverflow) image.include(kInfinity);
  }
  includeLength(extent.greatest, image);
  if (extent.least != extent.greatest) {
    includeLength(extent.least, image);
    image.fill();
  }
  *call.result = operands.resultOf(image.allowed());
}

// "Edge Case Behavior": infinite lanes count as 1 and the others as 0. Gives false where it is not known
// which lanes are infinite.
bool replaceInfinities(Operands& operands) {
  for (FloatSet& values : std::span(operands.p).first(operands.width)) {
    const Span numbers = numbersOf(values);
    const bool infinite = numbers.greatestMagnitude() == kInfinity;
    if (infinite && !numbers.isPoint()) return false;
    values = FloatSet::of(infinite ? std::copysign(1, numbers.lo) : 0);
  }
  return true;
}

// Each sign of a lane is an interval of its own. It is farthest from zero where the others are nearest.
FloatSet directionsOf(const Geometric& function, const Operands& operands, const Extent& extent,
                      unsigned lane) {
  const FloatSet& values = operands.p[lane];
  const double least = leastSubnormal(operands.context.format);
  FloatSet allowed;
  const auto add = [&](double nearest, double farthest) {
    Image image = operands.imageWithin(function);
    includeDirection(farthest, lane, extent.least, image);
    if (nearest != farthest || extent.least != extent.greatest) {
      includeDirection(nearest, lane, extent.greatest, image);
      image.fill();
    }
    allowed.add(image.allowed());
  };
  if (values.hi > 0) add(std::max(values.lo, least), values.hi);
  if (values.lo < 0) add(std::min(values.hi, -least), values.lo);
  if (extent.least[lane].estimate() == 0) add(0, 0);
  return allowed;
}

void normalize(const Geometric& function, const Call& call) {
  Operands operands(call, call.signature.result.lanes, Operand::Rounded);
  const std::span results(call.result, operands.width);
  const auto fillWith = [&](const Lane& lane) { std::fill(results.begin(), results.end(), lane); };
  if (operands.verdict) return fillWith(*operands.verdict);
  if (function.fast && operands.greatest == kInfinity)
    return fillWith(Lane::voided(operands.exact ? Cause::OutsideDomain : Cause::PossiblyUndefined));
  if (function.fast && operands.mayBeNan && call.mode.waivers.has(Contested::FastNormalizeOfNan))
    return fillWith(Lane::unknown(Cause::Waived));
  if (operands.mustBeNan) return fillWith(operands.resultOf(FloatSet::of(kNan)));
  if (operands.greatest == kInfinity && !replaceInfinities(operands))
    return fillWith(Lane::unknown(Cause::WideSet));

  Extent extent;
  for (unsigned i = 0; i < operands.width; ++i) extent.set(i, numbersOf(operands.p[i]));
  if (maySquareOutOfRange(operands.context, extent)) return fillWith(Lane::unknown(Cause::NoAccuracyBound));
  if (function.fast && sumOfSquares(extent.greatest) > kSquaresOverflow) {
    const bool always = !operands.mayBeNan && sumOfSquares(extent.least) > kSquaresOverflow;
    return fillWith(Lane::voided(always ? Cause::OutsideDomain : Cause::PossiblyUndefined));
  }
  if (function.fast && operands.context.support.mayFlush) extent.flushBelow(kLeastSquarable);
  const auto allZero = [](const Gaps& gaps) {
    return std::all_of(gaps.begin(), gaps.end(), [](const Gap& gap) { return gap.estimate() == 0; });
  };
  // fast_normalize "is computed as" p times the reciprocal root of a sum that may by then have underflowed.
  if (function.fast && sumOfSquares(extent.least) < kSquaresUnderflow &&
      !(operands.exact && operands.greatest == 0))
    return fillWith(Lane::unknown(Cause::NoAccuracyBound));
  const bool mayReturnOperand = allZero(extent.least);
  for (unsigned i = 0; i < operands.width; ++i) {
    FloatSet allowed = allZero(extent.greatest) ? FloatSet{} : directionsOf(function, operands, extent, i);
    if (mayReturnOperand) allowed.add(operands.p[i]);
    // fast_normalize has only a bound in ulps, which says nothing of a zero's sign.
    if (mayReturnOperand && function.fast) allowed.positiveZero = allowed.negativeZero = true;
    allowed.nan |= operands.mayBeNan;
    results[i] = operands.resultOf(allowed);
  }
}

std::vector<Signature> overloadsOf(const Geometric& function) {
  std::vector<Signature> signatures;
  for (Scalar type : {Scalar::F16, Scalar::F32, Scalar::F64}) {
    if (function.fast && type != Scalar::F32) continue;
    for (uint8_t width = function.leastWidth; width <= kMaxWidth; ++width) {
      signatures.push_back({.result = {type, function.vectorResult ? width : uint8_t{1}},
                            .parameters = std::vector<ValueType>(function.arity, {type, width})});
    }
  }
  return signatures;
}

std::string describeAccuracy(const Geometric& function, Scalar type) {
  if (!function.absoluteBound.empty())
    return fmt::format("{} * max^2 * 2^{} absolute", function.absoluteBound, type == Scalar::F16 ? -10 : -23);
  const LinearBound& bound = function.of(formatOf(type));
  return fmt::format("{}{}n ulp", bound.base == 0 ? "" : fmt::format("{:g} + ", bound.base),
                     bound.perLane == 1 ? "" : fmt::format("{:g}", bound.perLane));
}

// Rows come in runs that fill whole vectors of any width with lanes of one kind.
std::vector<InputRow> hardInputsOf(const Signature& signature) {
  constexpr int kRun = 12;
  Inputs inputs(signature);
  const Format format = inputs.format();
  const auto addRun = [&](auto lane) {
    for (int i = 0; i < kRun; ++i) lane(i);
  };
  std::vector<double> scales{1,
                             1,
                             1,
                             1,
                             100,
                             leastSubnormal(format) * 8,
                             leastNormal(format),
                             greatestFinite(format) / 4,
                             greatestFinite(format)};
  for (double factor : {0.01, 0.5, 2.0, 100.0}) {
    scales.push_back(factor * std::sqrt(leastNormal(format)));
    scales.push_back(factor * std::sqrt(greatestFinite(format)));
  }
  for (int i = 0; i < 8; ++i) scales.push_back(inputs.anyMagnitude());
  for (double scale : scales) {
    const auto any = [&] { return scale * inputs.uniform(-1, 1); };
    addRun([&](int) {
      const double p = any();
      inputs.add(p, any());
    });
    addRun([&](int i) {
      const double p = any();
      inputs.add(p, inputs.step(p, i % 5 - 2));
    });
    addRun([&](int i) { inputs.add(any() * powerOfTwo(-(i % 4) * format.precision / 3), 0); });
  }
  addRun([&](int i) { inputs.add(i % 2 == 0 ? 0.0 : -0.0, 0); });
  for (double special : {0.0, kInfinity, -kInfinity, kNan, leastSubnormal(format)}) {
    for (int period : {1, 2, 5})
      addRun([&](int i) { inputs.add(i % period == 0 ? special : inputs.uniform(-2, 2), 1); });
  }
  return inputs.rows();
}

constexpr std::array kGeometric{
    Geometric{.name = "dot", .arity = 2, .evaluate = dot, .absoluteBound = "(2n - 1)"},
    Geometric{.name = "cross",
              .arity = 2,
              .vectorResult = true,
              .leastWidth = 3,
              .evaluate = cross,
              .absoluteBound = "3"},
    Geometric{
        .name = "length", .evaluate = distance, .f16 = {0.25, 0.5}, .f32 = {2.75, 0.5}, .f64 = {5.5, 1}},
    Geometric{.name = "distance",
              .arity = 2,
              .evaluate = distance,
              .f16 = {0, 2},
              .f32 = {2.5, 2},
              .f64 = {5.5, 2}},
    Geometric{.name = "normalize",
              .vectorResult = true,
              .evaluate = normalize,
              .f16 = {1, 1},
              .f32 = {2, 1},
              .f64 = {4.5, 1}},
    Geometric{.name = "fast_length", .evaluate = distance, .f32 = {8191.5, 1}, .fast = true},
    Geometric{.name = "fast_distance", .arity = 2, .evaluate = distance, .f32 = {8191.5, 2}, .fast = true},
    Geometric{.name = "fast_normalize",
              .vectorResult = true,
              .evaluate = normalize,
              .f32 = {8192, 1},
              .fast = true}};

}  // namespace

GeometricRule geometricRuleOf(std::string_view name, ValueType operand) {
  using enum GeometricRule::Quantity;
  const Geometric& function = *std::find_if(kGeometric.begin(), kGeometric.end(),
                                            [&](const Geometric& each) { return each.name == name; });
  const bool product = !function.absoluteBound.empty();
  const LinearBound& bound = function.of(formatOf(operand.scalar));
  return {function.vectorResult ? (product ? Cross : Direction) : (product ? Dot : Distance),
          bound.base + bound.perLane * operand.lanes, function.fast};
}

}  // namespace math

std::vector<Builtin> geometricBuiltins() {
  std::vector<Builtin> builtins;
  builtins.reserve(math::kGeometric.size());
  for (const math::Geometric& function : math::kGeometric) {
    builtins.push_back(
        {.name = std::string(function.name),
         .section = Section::Geometric,
         .signatures = [&function] { return math::overloadsOf(function); },
         .evaluate = [&function](const Call& call) { function.evaluate(function, call); },
         .accuracy = [&function](Scalar type) { return math::describeAccuracy(function, type); },
         .hardInputs = math::hardInputsOf,
         .additions = function.absoluteBound.empty() ? 0 : math::kMaxWidth - 1});
  }
  return builtins;
}

}  // namespace clv::builtins
