// Evaluates a Function over sets: cuts the arguments into boxes, and takes the extremes of each.
#include "reference/builtins/math_declarations.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"

namespace clv::builtins::math {
namespace {

constexpr unsigned kMaxArity = 3;

// The spans that make up one argument.
class Spans {
 public:
  void add(double lo, double hi) {
    if (!(lo > hi)) spans_[count_++] = {lo, hi};
  }
  void add(double value) { add(value, value); }

  const Span* begin() const { return spans_.data(); }
  const Span* end() const { return spans_.data() + count_; }
  bool isOneValue() const { return count_ == 1 && spans_[0].isPoint(); }

 private:
  std::array<Span, 12> spans_;  // of each sign: NaN, zero, below 1, 1, above 1, infinity
  size_t count_ = 0;
};

Spans intSpans(const Lane& lane) {
  const Bounds<int64_t> bounds = signedBounds(32, lane);
  const auto lo = static_cast<double>(bounds.lo), hi = static_cast<double>(bounds.hi);
  Spans spans;
  spans.add(lo, std::min(hi, -1.0));
  if (lo <= 0 && hi >= 0) spans.add(0);
  spans.add(std::max(lo, 1.0), hi);
  return spans;
}

Spans floatSpans(Format format, const Lane& lane, const FloatSet& values, bool splitsAtOne) {
  Spans spans;
  const bool signBit = (lane.bits >> (format.bits - 1) & 1) != 0;
  if (values.nan && !(lane.isExact() && signBit)) spans.add(std::copysign(kNan, 1));
  if (values.nan && !(lane.isExact() && !signBit)) spans.add(std::copysign(kNan, -1));
  if (values.positiveZero) spans.add(0.0);
  if (values.negativeZero) spans.add(-0.0);
  const FloatInterval finite = values.finitePart(format);
  const auto addMagnitudes = [&](double from, double to) {
    const auto [lo, hi] = from == kInfinity ? FloatInterval{values.lo, values.hi} : finite;
    spans.add(std::max(lo, -to), std::min(hi, -from));
    spans.add(std::max(lo, from), std::min(hi, to));
  };
  if (splitsAtOne) {
    addMagnitudes(leastSubnormal(format), 1 - epsilonOf(format) / 2);
    addMagnitudes(1, 1);
    addMagnitudes(1 + epsilonOf(format), greatestFinite(format));
  } else {
    addMagnitudes(leastSubnormal(format), greatestFinite(format));
  }
  addMagnitudes(kInfinity, kInfinity);
  return spans;
}

// A NaN that an operation made is quiet; one made of an integer's bits need not be.
bool maySignal(Format format, const Lane& lane, const FloatSet& values) {
  if (!values.nan || lane.kind == Kind::Floats) return false;
  return !lane.isExact() || (lane.bits >> (format.precision - 2) & 1) == 0;
}

template <typename Visit>
void forEachCorner(const Box& box, Visit visit) {
  for (int i = box.x.isPoint() ? 1 : 0; i < 2; ++i) {
    for (int j = box.y.isPoint() ? 1 : 0; j < 2; ++j) {
      for (int k = box.z.isPoint() ? 1 : 0; k < 2; ++k) {
        visit(Point{i == 0 ? box.x.lo : box.x.hi, j == 0 ? box.y.lo : box.y.hi, k == 0 ? box.z.lo : box.z.hi,
                    box.format});
      }
    }
  }
}

bool rounds(const Function& function) {
  return function.precise != nullptr || function.accuracy.f64 != kCorrectlyRounded || function.mayBeDerived;
}

// The table binds float from OpenCL C 2.0. For the rest it is the model of a practical bound.
Tolerance relaxedTolerance(const Function& function, const Context& context, const Box& box,
                           Tolerance strict) {
  const bool isListed = function.relaxed.tolerance != nullptr;
  Tolerance relaxed = isListed ? function.relaxed.tolerance(box, strict) : strict;
  if (context.mode.practical && function.relaxed.practical != nullptr)
    relaxed = function.relaxed.practical(box, relaxed);
  relaxed.ulps = std::max(relaxed.ulps, strict.ulps);  // a half_ or native_ form keeps its own bound
  if (!context.mode.practical) return relaxed;

  const double floatUlp = epsilonOf(kF32) / epsilonOf(box.format);
  if (box.format == kF32 && context.mode.languageVersion < 200 && function.relaxed.hasNativeForm) {
    // No table binds, so the native_ form is a legal translation, and is held to one bound under both names.
    relaxed.ulps = std::max(relaxed.ulps, kHalfFormUlps);
  } else if (box.format == kF64) {
    if (function.accuracy.f64 == kCorrectlyRounded)
      relaxed.ulps = std::max(relaxed.ulps, function.accuracy.f32);
    if (isListed) relaxed.absolute /= floatUlp;
  } else if (box.format == kF16 && isListed) {
    relaxed = {strict.ulps + std::ceil(relaxed.ulps * floatUlp), 2 * relaxed.absolute};  // a float, rounded
  }
  return relaxed;
}

// The union of the results over the boxes of one call.
class Evaluation {
 public:
  Evaluation(const Function& function, const Context& context)
      : function_(function),
        context_(context),
        edgeCasesWaived_(context.mode.unsafeMath && rounds(function)) {}

  void add(const Box& box) {
    if (!isDefined(box) || unbounded_) return;
    const Tolerance tolerance = toleranceOver(box);
    Image image = function_.shape.intResult ? Image(kF64, {}, tolerance)
                                            : Image(context_.format, context_.support, tolerance);
    bool prescribed = function_.prescribed != nullptr && !edgeCasesWaived_;
    forEachCorner(box, [&](const Point& corner) { prescribed = prescribed && function_.prescribed(corner); });
    forEachCorner(box, [&](const Point& corner) { addCorner(corner, prescribed, image); });
    if (!box.x.isPoint() || !box.y.isPoint() || !box.z.isPoint()) {
      if (function_.interior != nullptr) function_.interior(box, image);
      image.fill(function_.wholeResults);
    }
    const FloatSet allowed = image.allowed();
    unbounded_ = image.unbounded() || (edgeCasesWaived_ && !allowed.isFinite());
    (allowed.lo == allowed.hi && std::isinf(allowed.lo) ? infinities_ : allowed_).add(allowed);
  }

  void allow(const FloatSet& values) { allowed_.add(values); }

  Lane result(bool withinBound) {
    allowed_.addApart(infinities_);
    if (undefined_) return Lane::voided(defined_ ? Cause::PossiblyUndefined : Cause::OutsideDomain);
    if (unbounded_) return context_.ruledOut(allowed_).value_or(Lane::unknown(Cause::NoAccuracyBound));
    if (!function_.shape.intResult) return context_.resultOf(allowed_, withinBound);
    const bool zero = allowed_.positiveZero || allowed_.negativeZero;
    const auto first = static_cast<int64_t>(zero ? std::min(allowed_.lo, 0.0) : allowed_.lo);
    const auto last = static_cast<int64_t>(zero ? std::max(allowed_.hi, 0.0) : allowed_.hi);
    if (static_cast<uint64_t>(last - first) >= maskOf(32)) return Lane::unknown(Cause::WideSet);
    return intRange(32, first & maskOf(32), last & maskOf(32));
  }

 private:
  bool isDefined(const Box& box) {
    if (function_.undefined == nullptr) return true;
    forEachCorner(box,
                  [&](const Point& corner) { (function_.undefined(corner) ? undefined_ : defined_) = true; });
    return !undefined_;
  }

  Tolerance toleranceOver(const Box& box) const {
    Tolerance tolerance = declaredTolerance(function_, context_);
    if (tolerance.ulps != kNoBound && function_.tolerance != nullptr) {
      tolerance = function_.tolerance(box, tolerance);
    } else if (tolerance.ulps == kNoBound && context_.mode.practical && function_.practical != nullptr) {
      tolerance = function_.practical(box);
    }
    if (!edgeCasesWaived_ || tolerance.ulps == kNoBound) return tolerance;
    const bool finite = std::isfinite(box.x.lo) && std::isfinite(box.y.lo) && std::isfinite(box.z.lo);
    return finite && context_.boundsHold() ? relaxedTolerance(function_, context_, box, tolerance)
                                           : Tolerance{kNoBound};
  }

  void addCorner(const Point& corner, bool prescribed, Image& image) const {
    if (prescribed) {
      image.includePrescribed(function_.host(corner));
    } else {
      includeResult(function_, corner, image);
    }
    if (function_.alternatives != nullptr) function_.alternatives(corner, context_, image);
    if (function_.selects && function_.host(corner) == 0) {
      // The two zeros compare equal, and either is 0 ulp from the other.
      const std::array operands{corner.x, corner.y, corner.z};
      for (double operand : std::span(operands).first(function_.shape.arity)) {
        if (operand == 0) image.includePrescribed(operand);
      }
    }
    // "Relative Error as ULPs" lets half be computed in float, which rounds twice.
    if (context_.format == kF16 && function_.precise != nullptr && image.tolerance().isRounding())
      image.include(roundTo(kF32, function_.host(corner)));
  }

  const Function& function_;
  const Context& context_;
  bool edgeCasesWaived_;
  FloatSet allowed_;
  FloatSet infinities_;  // of the boxes that have no finite result but zero
  bool defined_ = false, undefined_ = false, unbounded_ = false;
};

// The common case: exact arguments, with no freedom in how they are read.
std::optional<Point> plainPoint(const Function& function, const Context& context,
                                std::span<const Lane* const> arguments) {
  if (!context.isStrict()) return std::nullopt;
  std::array<double, kMaxArity> values{};
  for (unsigned i = 0; i < arguments.size(); ++i) {
    const Lane& lane = *arguments[i];
    if (!lane.isExact()) return std::nullopt;
    if (function.shape.isInt(i)) {
      values[i] = static_cast<double>(signExtend(lane.bits, 32));
      continue;
    }
    values[i] = decode(context.format, lane.bits);
    if (std::isnan(values[i]) || context.mayFlush(values[i])) return std::nullopt;
    if (function.operands == Operand::Contractible && (lane.flags & Lane::kProduct) != 0) return std::nullopt;
  }
  return Point{values[0], values[1], values[2], context.format};
}

Lane evaluatePoint(const Function& function, const Context& context, const Point& point) {
  const bool hostDecides = (function.precise == nullptr || context.format == kF64) &&
                           function.alternatives == nullptr && !function.shape.intResult &&
                           declaredTolerance(function, context).isRounding();
  if (hostDecides && (function.undefined == nullptr || !function.undefined(point))) {
    const double result = function.host(point);
    if (std::abs(result) > leastNormal(context.format)) return Lane::exact(encode(context.format, result));
  }
  Evaluation evaluation(function, context);
  evaluation.add({{point.x, point.x}, {point.y, point.y}, {point.z, point.z}, context.format});
  return evaluation.result(true);
}

// And zero, if the set reaches across it.
FloatSet subnormalsAmong(Format format, const FloatSet& set) {
  const double greatest = leastNormal(format) - leastSubnormal(format);
  return FloatSet::between(format, std::max(set.ends().lo, -greatest), std::min(set.ends().hi, greatest));
}

bool mayReturnSubnormalForZero(const Function& function, const Context& context) {
  return context.mode.unsafeMath && context.mode.waivers.has(Contested::SubnormalForZero) &&
         !function.shape.intResult && !function.shape.isInt(0);
}

Lane evaluateSets(const Function& function, const Context& context, std::span<const Lane* const> arguments) {
  if (const std::optional<Lane> lane = inherited(arguments)) return *lane;
  std::array<Spans, kMaxArity> spans;
  FloatSet operands;
  bool signalling = false, onePoint = true, allMayBeZero = true;
  for (unsigned i = 0; i < kMaxArity; ++i) {
    if (i >= arguments.size()) {
      spans[i].add(0);
    } else if (function.shape.isInt(i)) {
      spans[i] = intSpans(*arguments[i]);
    } else {
      const FloatSet values = context.valuesOf(*arguments[i], function.operands);
      if (const std::optional<Lane> lane = context.ruledOut(values)) return *lane;
      spans[i] = floatSpans(context.format, *arguments[i], values, function.splitsAtOne && i == 0);
      signalling |= maySignal(context.format, *arguments[i], values);
      if (function.selects) operands.add(values);
      allMayBeZero &= values.contains(0);
    }
    onePoint &= spans[i].isOneValue();
  }

  Evaluation evaluation(function, context);
  for (const Span& x : spans[0]) {
    for (const Span& y : spans[1]) {
      for (const Span& z : spans[2]) evaluation.add({x, y, z, context.format});
    }
  }
  // A signalling NaN may act as a quiet one, or make a NaN of any step that it enters.
  if (signalling && !function.shape.intResult) {
    evaluation.allow(FloatSet::of(kNan));
    evaluation.allow(operands);
  }
  // Unsafe math may compare subnormals as zeros, and then return one as it is.
  if (function.selects && context.mode.unsafeMath && allMayBeZero)
    evaluation.allow(subnormalsAmong(context.format, operands));
  if (mayReturnSubnormalForZero(function, context)) {
    const FloatSet first = floatsOf(context.format, *arguments[0]);
    if (context.valuesOf(*arguments[0], function.operands).contains(0) &&
        floatsOf(context.format, evaluation.result(onePoint)).contains(0))
      evaluation.allow(subnormalsAmong(context.format, first));
  }
  return evaluation.result(onePoint);
}

Term combine(FloatOp op, const Term& a, const Term& b) {
  FloatMode ungrouped = a.context.mode;
  ungrouped.unsafeMath = ungrouped.madEnable = false;
  return {a.context, floatBinary(op, a.context.format, ungrouped, a.lane, b.lane)};
}

Lane joinDerivation(const Function& function, const Context& context, std::span<const Lane* const> arguments,
                    const Lane& direct) {
  const Format format = context.format;
  const Lane& last = *arguments.back();
  const Lane y = function.shape.intExponent
                     ? convert({.from = Scalar::I32, .to = floatOfBits(format.bits)}, context.mode, last)
                     : last;
  FloatMode byTable = context.mode;
  byTable.languageVersion = 200;
  const Context steps(format, byTable);
  const FloatSet derived = floatsOf(format, function.relaxed.derivation({steps, *arguments[0]}, {steps, y}));
  if (!derived.isFinite()) return Lane::unknown(Cause::NoAccuracyBound);
  FloatSet allowed = floatsOf(format, direct);
  allowed.add(derived);
  return context.resultOf(allowed, (direct.flags & Lane::kWithinBound) != 0);
}

}  // namespace

Tolerance declaredTolerance(const Function& function, const Context& context) {
  if (function.roundedOnRequest && context.mode.correctlyRoundedDivideSqrt && context.format == kF32 &&
      !context.mode.unsafeMath) {
    return {kCorrectlyRounded};
  }
  return {function.accuracy.of(context.format, context.mode.embedded), function.absoluteError};
}

void includeResult(const Function& function, const Point& point, Image& image) {
  if (image.tolerance().ulps == kNoBound) return image.include(0);
  const double estimate = function.host(point);
  if (function.precise == nullptr || std::isnan(estimate)) return image.include(estimate);
  if (image.includeEstimate(estimate)) return;
  if (point.format == kF64 && image.tolerance().isRounding() && std::abs(estimate) > leastNormal(kF64))
    return image.include(estimate);
  Big<64> truncated;
  const int ternary = function.precise(truncated, point);
  image.include(truncated, ternary);
}

Lane evaluate(const Function& function, const Context& context, std::span<const Lane* const> arguments) {
  const std::optional<Point> point = plainPoint(function, context, arguments);
  const Lane result =
      point ? evaluatePoint(function, context, *point) : evaluateSets(function, context, arguments);
  if (!context.mode.unsafeMath || function.relaxed.derivation == nullptr || isOpaque(result)) return result;
  return joinDerivation(function, context, arguments, result);
}

Term operator+(const Term& a, const Term& b) { return combine(FloatOp::Add, a, b); }
Term operator*(const Term& a, const Term& b) { return combine(FloatOp::Mul, a, b); }
Term operator/(const Term& a, const Term& b) { return combine(FloatOp::Div, a, b); }

Term constant(const Context& context, double value) {
  return {context, Lane::exact(encode(context.format, value))};
}

Term apply(const Function& function, const Term& x) {
  return {x.context, evaluate(function, x.context, std::array{&x.lane})};
}

}  // namespace clv::builtins::math
