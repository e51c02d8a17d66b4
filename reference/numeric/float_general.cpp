#include "reference/numeric/float_general.h"

#include <algorithm>
#include <cmath>

#include "reference/numeric/exact_sum.h"
#include "reference/numeric/float_operand.h"
#include "reference/numeric/regrouping.h"

namespace clv {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

bool isSpecial(Piece piece) { return piece.lo == 0 || std::isinf(piece.lo); }
Piece magnitudesOf(Piece piece) { return piece.lo < 0 ? Piece{-piece.hi, -piece.lo} : piece; }

// The ends of what a product may have been before it was rounded. An infinite `rest` means no limit.
struct Term {
  Unrounded lo, hi;
};

SmallList<Term, 6> unroundedTerms(Format format, const Lane& product, bool negate) {
  SmallList<Term, 6> terms;
  const double sign = negate ? -1 : 1;
  if (product.isExact() && product.keptProduct().isKnown()) {
    const double kept = product.keptProduct().value;
    const Unrounded exact = format.bits == 64 ? Unrounded{sign * decode(format, product.bits), sign * kept}
                                              : Unrounded{sign * kept};
    terms.push({exact, exact});
    return terms;
  }
  const FloatSet rounded = floatsOf(format, product);
  const double greatest = greatestFinite(format);
  for (const Piece piece : piecesOf(format, negate ? rounded.negated() : rounded)) {
    if (piece.lo == kInfinity) {
      terms.push({{greatest}, {greatest, kInfinity}});
    } else if (piece.lo == -kInfinity) {
      terms.push({{-greatest, -kInfinity}, {-greatest}});
    } else if (piece.lo == 0) {
      const Unrounded tiny{0, std::copysign(slackBelow(format, 0), piece.lo)};
      terms.push(tiny.rest < 0 ? Term{tiny, {0}} : Term{{0}, tiny});
    } else {
      terms.push({{piece.lo, -slackBelow(format, piece.lo)}, {piece.hi, slackAbove(format, piece.hi)}});
    }
  }
  return terms;
}

// Gathers the results of one operation, a pair of pieces at a time.
class Results {
 public:
  Results(Format format, const FloatMode& mode) : format_(format), mode_(mode) {}

  void addValue(double special) { (std::isinf(special) ? infinities_ : rounded_).add(special); }

  void addSum(Piece a, Piece b) {
    if (std::isinf(a.lo) || std::isinf(b.lo) || (a.lo == 0 && b.lo == 0)) return addValue(a.lo + b.lo);
    addAcrossZero(sum({a.lo}, b.lo), sum({a.hi}, b.hi), leastSubnormal(carrierOf(format_)));
  }

  void addFusedSum(const Term& product, Piece b) {
    if (std::isinf(b.lo)) return addValue(b.lo);
    const double lo = sum(product.lo, b.lo);
    const double hi = sum(product.hi, b.hi);
    addAcrossZero(lo, hi, leastSubnormal(kF64));
    if (format_.bits != 64) return;
    // No double stands for a sum that underflows, or for one that overflows only before the rest is added.
    if (lo <= 0 && hi >= 0) addValue(-0.0);
    if (lo == kInfinity && product.lo.rest < 0) addValue(greatestFinite(kF64));
    if (hi == -kInfinity && product.hi.rest > 0) addValue(-greatestFinite(kF64));
  }

  void addProduct(Piece a, Piece b) {
    if (isSpecial(a) || isSpecial(b)) return addValue(a.lo * b.lo);
    const Piece x = magnitudesOf(a);
    const Piece y = magnitudesOf(b);
    addNumbers((a.lo < 0) != (b.lo < 0), x.lo * y.lo, x.hi * y.hi);
  }

  void addQuotient(Piece a, Piece b, double ulps) {
    if (isSpecial(a) || isSpecial(b)) return addValue(a.lo / b.lo);
    const bool negative = (a.lo < 0) != (b.lo < 0);
    // A quotient of floats is never near enough to a rounding boundary for a double to cross it.
    const double least = magnitudesOf(a).lo / magnitudesOf(b).hi;
    const double greatest = magnitudesOf(a).hi / magnitudesOf(b).lo;
    addNumbers(negative, least, greatest);
    if (ulps == 0) return;

    addApproximations(format_, negative, withinUlps(format_, least, greatest, ulps), rounded_);
    if (format_.bits == 16) {
      addApproximations(kF32, negative, withinUlps(kF32, least, greatest, mode_.embedded ? 3 : 2.5), wide_);
    }
  }

  // Whether any result came from finite non-zero numbers, and so may have been rounded.
  bool mayBeInexact() const { return mayBeInexact_; }

  Lane lane() {
    rounded_.add(FloatSet{.positiveZero = wide_.positiveZero, .negativeZero = wide_.negativeZero});
    freeZeroSigns(mode_, rounded_);
    const bool spansEverything = rounded_.lo == -kInfinity && rounded_.hi == kInfinity;
    rounded_.addApart(infinities_);
    if (auto lacking = withoutNonFinite(format_, mode_, rounded_)) return *lacking;
    if (rounded_.nan && spansEverything) return Lane::unknown(Cause::WideSet);
    return format_.bits == 16 ? wideHalf(rounded_, wide_) : laneOf(format_, rounded_);
  }

 private:
  double sum(Unrounded a, double b) const {
    if (std::isinf(a.rest)) return a.rest;
    if (format_.bits != 64) return oddSum(a.value + a.rest, b);
    if (a.rest == 0) return a.value + b;
    if (std::isinf(a.value + b)) return a.value + b;
    return nearestSum(a, b);
  }

  // `grain` is the least magnitude that a non-zero sum can have.
  void addAcrossZero(double lo, double hi, double grain) {
    if (lo <= 0 && hi >= 0) addValue(0.0);
    if (lo < 0) addNumbers(true, std::max(-hi, grain), -lo);
    if (hi > 0) addNumbers(false, std::max(lo, grain), hi);
  }

  void addNumbers(bool negative, double least, double greatest) {
    mayBeInexact_ = true;
    auto add = [&](double inner, double outer) {
      addRounded(format_, mode_.of(format_), std::nullopt,
                 negative ? Piece{-outer, -inner} : Piece{inner, outer}, rounded_);
    };
    add(least, greatest);
    if (format_.bits != 16) return;
    add(roundTo(kF32, least), roundTo(kF32, greatest));
    addMagnitudes(kF32, negative, roundTo(kF32, least, Rounding::Down), roundTo(kF32, greatest, Rounding::Up),
                  wide_);
    if (mode_.f32.mayFlush && least < leastNormal(kF32)) wide_.positiveZero = wide_.negativeZero = true;
  }

  void addApproximations(Format format, bool negative, Bounds<double> magnitudes, FloatSet& set) const {
    FloatSet near = FloatSet::between(format, magnitudes.lo, magnitudes.hi);
    if (magnitudes.hi >= powerOfTwo(format.emax + 1)) near.add(kInfinity);
    if (mode_.of(format).mayFlush && magnitudes.lo < leastNormal(format))
      near.positiveZero = near.negativeZero = true;
    set.add(negative ? near.negated() : near);
  }

  Format format_;
  const FloatMode& mode_;
  FloatSet rounded_;
  FloatSet infinities_;  // from a zero or an infinity, which are near no other result
  FloatSet wide_;        // for half: the results before they leave float
  bool mayBeInexact_ = false;
};

bool isProduct(const Lane& lane) { return lane.flags & Lane::kProduct; }

// Whether the compiler may drop the operation, leaving the product `lane` (or its negation) to a later sum.
bool passesProductOn(FloatOp op, Format format, const Lane& lane, const Lane& other) {
  if (!isProduct(lane) || !other.isExact()) return false;
  return std::abs(decode(format, other.bits)) == (op == FloatOp::Add || op == FloatOp::Sub ? 0 : 1);
}

// The compiler may turn a division by a power of two into a product.
bool isPowerOfTwo(Format format, const Lane& lane) {
  int exponent = 0;
  return lane.isExact() && std::abs(std::frexp(decode(format, lane.bits), &exponent)) == 0.5;
}

bool overflows(const FloatSet& set) { return set.contains(kInfinity) || set.contains(-kInfinity); }

// What an Exact lane keeps of the product of two exact operands, or nothing if it was not rounded.
std::optional<KeptProduct> keptProduct(Format format, double x, double y, double rounded) {
  if (format.bits != 64) return x * y == rounded ? std::nullopt : std::optional(KeptProduct{x * y});
  if (std::isinf(rounded) || std::abs(rounded) < kLeastSplitProduct) return KeptProduct{};
  const double rest = std::fma(x, y, -rounded);
  return rest == 0 ? std::nullopt : std::optional(KeptProduct{rest});
}

// Whether -cl-mad-enable may put a mad with no bound in the place of a product and a sum.
bool madIsUnbounded(Format format, const FloatMode& mode) {
  return mode.madEnable && (format.bits != 32 || mode.embedded);
}

void markProduct(FloatOp op, Format format, const FloatMode& mode, const Lane& a, const Lane& b,
                 Lane& result) {
  std::optional<KeptProduct> kept = KeptProduct{};
  const bool passedOn = passesProductOn(op, format, a, b) || passesProductOn(op, format, b, a);
  if (result.isExact() && a.isExact() && b.isExact() && !passedOn && !madIsUnbounded(format, mode)) {
    const double y = decode(format, b.bits);
    kept = keptProduct(format, decode(format, a.bits), op == FloatOp::Div ? 1 / y : y,
                       decode(format, result.bits));
  }
  // A widened float lies further from its product than any rounding of a double.
  const Lane& source = passesProductOn(op, format, a, b) ? a : b;
  if (passedOn && isProduct(a) != isProduct(b) && source.isExact() && result.isExact() && format.bits == 64)
    kept = KeptProduct{source.keptProduct().value * (source.bits == result.bits ? 1 : -1)};
  if (!kept) return;
  result.flags |= Lane::kProduct;
  if (result.isExact() && format.bits != 16) result.keep(*kept);
}

// One operation on its own, whatever unsafe math may do to the expression around it.
Lane operate(FloatOp op, Format format, const FloatMode& mode, const Lane& a, const Lane& b, bool fuses,
             double ulps) {
  const FloatSet first = operandOf(format, mode, a);
  const FloatSet second =
      op == FloatOp::Sub ? operandOf(format, mode, b).negated() : operandOf(format, mode, b);
  if (auto lacking = withoutNonFinite(format, mode, first)) return *lacking;
  if (auto lacking = withoutNonFinite(format, mode, second)) return *lacking;
  const bool isSum = op == FloatOp::Add || op == FloatOp::Sub;
  if (isSum && madIsUnbounded(format, mode) && !mode.practical && (isProduct(a) || isProduct(b)))
    return Lane::unknown(Cause::NoAccuracyBound);

  Results results(format, mode);
  if (first.nan || second.nan) results.addValue(kNan);
  const Pieces firsts = piecesOf(carrierOf(format), first);
  const Pieces seconds = piecesOf(carrierOf(format), second);
  for (const Piece x : firsts) {
    for (const Piece y : seconds) {
      if (isSum) {
        results.addSum(x, y);
      } else if (op == FloatOp::Div) {
        results.addQuotient(x, y, ulps);
      } else if (&a != &b || x.lo == 0 || y.lo == 0 || (x.lo < 0) == (y.lo < 0)) {
        results.addProduct(x, y);
      }
    }
  }
  auto fuse = [&](const Lane& product, bool negate, const Pieces& addends) {
    if (!isProduct(product)) return;
    for (const Term& term : unroundedTerms(format, product, negate)) {
      for (const Piece addend : addends) results.addFusedSum(term, addend);
    }
  };
  // A wide half already holds its unrounded product.
  if (isSum && fuses && format.bits != 16) {
    fuse(a, false, seconds);
    fuse(b, op == FloatOp::Sub, firsts);
  }

  Lane result = results.lane();
  if (isOpaque(result)) return result;
  if (!result.isExact() && a.isExact() && b.isExact() && (a.flags | b.flags) == 0)
    result.flags |= Lane::kWithinBound;
  const bool multiplies = op == FloatOp::Mul || (op == FloatOp::Div && isPowerOfTwo(format, b));
  const bool mayFuseLater =
      madIsUnbounded(format, mode)
          ? multiplies || passesProductOn(op, format, a, b)
          : fuses && format.bits != 16 && results.mayBeInexact() &&
                (multiplies || passesProductOn(op, format, a, b) || passesProductOn(op, format, b, a));
  if (mayFuseLater) {
    markProduct(op, format, mode, a, b, result);
  } else if (op == FloatOp::Div && fuses && format.bits != 16 && results.mayBeInexact() &&
             overflows(floatsOf(format, result))) {
    // A GPU divides by a product with a reciprocal, which does not overflow if it is fused into a sum.
    result.flags |= Lane::kProduct;
    if (result.isExact()) result.keep(KeptProduct{});
  }
  return result;
}

std::optional<Terms> termsOfResult(FloatOp op, Format format, const FloatMode& mode, const Lane& a,
                                   const Lane& b) {
  const std::optional<Terms> x = termsOf(format, a);
  std::optional<Terms> y = termsOf(format, b);
  if (y && op == FloatOp::Div) y = reciprocalOf(format, *y);
  if (!x || !y) return std::nullopt;
  if (op == FloatOp::Add || op == FloatOp::Sub) return sumOf(format, mode, *x, op == FloatOp::Sub ? -*y : *y);
  return productOf(format, mode, *x, *y);
}

// Nothing regroups one operation on its own. Its quotient has a bound only as the relaxed table gives it.
bool hasOwnBound(FloatOp op, Format format, const FloatMode& mode, const Lane& a, const Lane& b) {
  const auto isPlain = [&](const Lane& lane) {
    if (lane.flags & Lane::kRegroupable) return false;
    if (op != FloatOp::Div) return lane.isExact() || !floatsOf(format, lane).hasInterval();
    const double magnitude = lane.isExact() ? std::abs(decode(format, lane.bits)) : 0;
    return magnitude >= 0x1p-62 && magnitude <= 0x1p62;
  };
  const bool tableApplies = format.bits == 32 && (mode.languageVersion >= 200 || mode.practical);
  return isPlain(a) && isPlain(b) && (op != FloatOp::Div || tableApplies);
}

Lane unsafeBinary(FloatOp op, Format format, const FloatMode& mode, const Lane& a, const Lane& b) {
  const std::optional<Terms> terms = termsOfResult(op, format, mode, a, b);
  if (!terms) {
    for (const Lane* operand : {&a, &b}) {
      if (auto lacking = withoutNonFinite(format, mode, floatsOf(format, *operand))) return *lacking;
    }
    return Lane::unknown(Cause::NoAccuracyBound);
  }
  if (terms->isExactIn(format)) return everyGrouping(format, *terms);
  if (!hasOwnBound(op, format, mode, a, b))
    return mode.practical ? everyGrouping(format, *terms) : Lane::unknown(Cause::Reassociation);

  // A quotient may become a product with a reciprocal, whose relative error is up to twice as many ulps.
  const Lane result = operate(op, format, mode, a, b, true, 2 * (mode.embedded ? 3 : 2.5) + 0.5);
  if (isOpaque(result)) return result;
  return floatsOf(format, result).isFinite() ? asWritten(format, result, *terms)
                                             : Lane::unknown(Cause::NoAccuracyBound);
}

}  // namespace

Lane generalBinary(FloatOp op, Format format, const FloatMode& mode, const Lane& a, const Lane& b,
                   Contraction contraction) {
  if (isOpaque(a) || isOpaque(b)) return opaqueResult(a, b);
  if (mode.unsafeMath) return unsafeBinary(op, format, mode, a, b);
  return operate(op, format, mode, a, b, contraction == Contraction::Allowed || mode.madEnable,
                 divisionUlps(format, mode));
}

}  // namespace clv
