#include "reference/numeric/float_ops.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <new>
#include <type_traits>

#include "reference/numeric/exact_sum.h"
#include "reference/numeric/float_general.h"
#include "reference/numeric/float_operand.h"
#include "reference/numeric/int_set.h"
#include "reference/numeric/regrouping.h"

namespace clv {
namespace {

// The usual cases, in the host's arithmetic: finite operands, and results that stay clear of overflow and
// underflow. Every other case is left to generalBinary.
template <typename T>
class Ordinary {
  static constexpr bool kIsDouble = std::is_same_v<T, double>;
  static constexpr Format kFormat = kIsDouble ? kF64 : kF32;
  using Bits = std::conditional_t<kIsDouble, uint64_t, uint32_t>;

 public:
  static bool suits(const FloatMode& mode) {
    return !(mode.unsafeMath || mode.embedded || mode.of(kFormat).truncates || (kIsDouble && mode.madEnable));
  }

  // In a mode that suits.
  static Lane binary(FloatOp op, const FloatMode& mode, const Lane& a, const Lane& b,
                     Contraction contraction) {
    const bool fuses = contraction == Contraction::Allowed || mode.madEnable;
    if (!a.isExact() || !b.isExact() || ((a.flags | b.flags) & Lane::kProduct) || op == FloatOp::Div)
      return op == FloatOp::Add || op == FloatOp::Sub ? sumOfRanges(op, mode, a, b, fuses)
                                                      : productOfRanges(op, mode, a, b, fuses);

    const T x = valueOf(a);
    const T y = op == FloatOp::Sub ? -valueOf(b) : valueOf(b);
    if (!mode.of(kFormat).mayFlush || !(isSubnormal(x) || isSubnormal(y))) {
      const T result = op == FloatOp::Mul ? x * y : x + y;
      if (isOrdinary(std::abs(result))) return op == FloatOp::Mul && fuses ? product(x, y) : exact(result);
      if (result == 0 && !mode.noSignedZeros && (op != FloatOp::Mul || x == 0 || y == 0))
        return exact(result);
    }
    return generalBinary(op, kFormat, mode, a, b, contraction);
  }

  template <FloatOp kOp, typename Row>
  static bool each(const FloatMode& mode, const Pairs<Row>& pairs, Contraction contraction) {
    const Pairs<Row> own = pairs;
    const bool fuses = contraction == Contraction::Allowed;
    bool areBounded = true;
    for (const unsigned i : own.indices) {
      const Lane &a = own.a[i], &b = own.b[i];
      Lane& result = own.results[i];
      if (kOp == FloatOp::Add && fuses && (accumulate(a, b, result) || accumulate(b, a, result))) continue;
      if (a.isExact() && b.isExact() && (a.flags | b.flags) == 0 &&
          ofNormalNumbers(kOp, a, b, fuses || mode.madEnable, result))
        continue;
      areBounded &=
          isBounded(*new (&result) Lane(floatBinary(kOp, kFormat, mode, own.a[i], own.b[i], contraction)));
    }
    return areBounded;
  }

 private:
  static constexpr uint8_t kIntervalAndZeros =
      member::kInterval | member::kPositiveZero | member::kNegativeZero;

  struct Range {
    T lo, hi;
  };

  static T valueOf(const Lane& lane) { return std::bit_cast<T>(static_cast<Bits>(lane.bits)); }
  static Lane exact(T value) { return Lane::exact(std::bit_cast<Bits>(value)); }
  static bool isSubnormal(T value) { return value != 0 && std::abs(value) < std::numeric_limits<T>::min(); }
  static bool isOrdinary(T magnitude) {
    return magnitude >= (kIsDouble ? kLeastSplitProduct : 0x1p-120) &&
           magnitude <= (kIsDouble ? 0x1p1020 : 0x1p124);
  }

  static Lane product(T x, T y) {
    const T rounded = x * y;
    const double kept = kIsDouble ? std::fma(double{x}, double{y}, -double{rounded}) : double{x} * y;
    Lane lane = exact(rounded);
    if (kept != (kIsDouble ? 0 : rounded)) lane.keep(KeptProduct{kept});
    return lane;
  }

  [[gnu::always_inline]] static bool ofNormalNumbers(FloatOp op, const Lane& a, const Lane& b, bool fuses,
                                                     Lane& result) {
    const T x = valueOf(a), y = op == FloatOp::Sub ? -valueOf(b) : valueOf(b),
            value = op == FloatOp::Mul ? x * y : x + y;
    if (!isOrdinary(std::abs(value)) || std::min(std::abs(x), std::abs(y)) < std::numeric_limits<T>::min())
      return false;
    new (&result) Lane(op == FloatOp::Mul && fuses ? product(x, y) : exact(value));
    return true;
  }

  // Takes zero, or a range with ordinary ends. Like what follows, it does not branch on a sign, which no
  // processor could predict.
  [[gnu::always_inline]] static bool read(const Lane& lane, Range& range) {
    if (lane.isExact()) {
      range = {valueOf(lane), valueOf(lane)};
      return isOrdinary(std::abs(range.lo)) || (range.lo == 0 && lane.flags == 0);
    }
    if (lane.kind != Kind::Floats ||
        (lane.members & ~(member::kPositiveZero | member::kNegativeZero)) != member::kInterval)
      return false;
    range = {static_cast<T>(lane.interval().lo), static_cast<T>(lane.interval().hi)};
    return hasOrdinaryEnds(range) && (lane.members == member::kInterval || spansZero(range));
  }

  static bool hasOrdinaryEnds(Range range) {
    return isOrdinary(std::abs(range.lo)) && isOrdinary(std::abs(range.hi));
  }
  // Of one with ordinary ends.
  static bool spansZero(Range range) { return (range.lo < 0) != (range.hi < 0); }
  static bool isOrdinary(Range range) { return hasOrdinaryEnds(range) && !spansZero(range); }

  static T fusedSum(Unrounded term, T addend) {
    return static_cast<T>(kIsDouble ? nearestSum(term, addend)
                                    : toOdd(twoSumOfFloats(term.value + term.rest, addend)));
  }

  // Widens `sum` by what it is with `lane` left unrounded. `rounded` and `sign` are as the sum takes it.
  [[gnu::always_inline]] static void fuse(const Lane& lane, Range rounded, double sign, Range addend,
                                          Range& sum) {
    Unrounded lo{rounded.lo};
    Unrounded hi{rounded.hi};
    if (lane.isExact() && lane.keptProduct().isKnown()) {
      const double kept = lane.keptProduct().value;
      lo = hi = kIsDouble ? Unrounded{rounded.lo, sign * kept} : Unrounded{sign * kept};
    } else {
      lo.rest = -slackBelow(kFormat, rounded.lo);
      hi.rest = slackAbove(kFormat, rounded.hi);
    }
    sum = {std::min(sum.lo, fusedSum(lo, addend.lo)), std::max(sum.hi, fusedSum(hi, addend.hi))};
  }

  static Range scale(FloatOp op, double ulps, Range x, Range y) {
    const bool negative = (x.lo < 0) != (y.lo < 0);
    if (x.lo < 0) x = {-x.hi, -x.lo};
    if (y.lo < 0) y = {-y.hi, -y.lo};
    Range result = op == FloatOp::Mul ? Range{x.lo * y.lo, x.hi * y.hi} : Range{x.lo / y.hi, x.hi / y.lo};
    if (op == FloatOp::Div && ulps != 0 && isOrdinary(result)) {
      const auto near = withinUlps(kFormat, double{x.lo} / y.hi, double{x.hi} / y.lo, ulps);
      result = {static_cast<T>(roundTo(kFormat, near.lo, Rounding::Up)),
                static_cast<T>(roundTo(kFormat, near.hi, Rounding::Down))};
    }
    return negative ? Range{-result.hi, -result.lo} : result;
  }

  static Lane general(FloatOp op, const FloatMode& mode, const Lane& a, const Lane& b, bool fuses) {
    return generalBinary(op, kFormat, mode, a, b, fuses ? Contraction::Allowed : Contraction::Off);
  }

  static Lane laneOfRange(Range range, uint8_t flags) {
    // A range across zero pins nothing, so it is not worth finding out which zeros it holds.
    Lane lane = Lane::floats(spansZero(range) ? kIntervalAndZeros : member::kInterval, {range.lo, range.hi});
    lane.flags = flags;
    return lane;
  }

  [[gnu::noinline]] static Lane sumOfRanges(FloatOp op, const FloatMode& mode, const Lane& a, const Lane& b,
                                            bool fuses) {
    Range x;
    Range y;
    if (!read(a, x) || !read(b, y)) return general(op, mode, a, b, fuses);
    const bool firstIsProduct = fuses && (a.flags & Lane::kProduct);
    const bool secondIsProduct = fuses && (b.flags & Lane::kProduct);
    if ((firstIsProduct && y.lo == 0) || (secondIsProduct && x.lo == 0))
      return general(op, mode, a, b, fuses);

    if (op == FloatOp::Sub) y = {-y.hi, -y.lo};
    Range result{x.lo + y.lo, x.hi + y.hi};
    if (firstIsProduct) fuse(a, x, 1, y, result);
    if (secondIsProduct) fuse(b, y, op == FloatOp::Sub ? -1 : 1, x, result);
    const bool exactOperands = a.isExact() && b.isExact();
    if (!hasOrdinaryEnds(result) || (exactOperands && spansZero(result)))
      return general(op, mode, a, b, fuses);
    if (result.lo == result.hi) return exact(result.lo);
    return laneOfRange(result, exactOperands && (a.flags | b.flags) == 0 ? Lane::kWithinBound : 0);
  }

  // The step of every dot product, in float: sumOfRanges() for a sum so far and a product of exact factors.
  [[gnu::always_inline]] static bool accumulate(const Lane& sum, const Lane& term, Lane& result) {
    const bool isRange = sum.kind == Kind::Floats && sum.members == member::kInterval;
    if (!(isRange || sum.isExact()) || (sum.flags & Lane::kProduct) || !term.isExact()) return false;
    const auto [lo, hi] = isRange ? sum.interval() : FloatInterval{valueOf(sum), valueOf(sum)};
    const float rounded = valueOf(term);
    const double unrounded = (term.flags & Lane::kProduct) ? term.keptProduct().value : rounded;
    const double lower = std::min<double>(rounded, unrounded), higher = std::max<double>(rounded, unrounded);
    const double least = lo + lower, greatest = hi + higher;
    // A sum in double rounds to float as the exact one does, unless it lands halfway between two floats. Even
    // then it does if both terms are floats.
    const auto isDoubtful = [&](double end, double addend) {
      return std::bit_cast<uint64_t>(end) << 35 == uint64_t{1} << 63 && addend != rounded;
    };
    const Range range{static_cast<float>(least), static_cast<float>(greatest)};
    const float smallest = std::min({std::abs(range.lo), std::abs(range.hi), std::abs(rounded),
                                     static_cast<float>(std::min(std::abs(lo), std::abs(hi)))});
    const double largest = std::max(-lo, hi) + std::abs(unrounded);  // NaN for an unknown product
    if (!(smallest >= 0x1p-120F && largest <= 0x1p123) || !(range.lo * double{range.hi} > 0)) return false;
    if (isDoubtful(least, lower) || isDoubtful(greatest, higher)) return false;
    if (range.lo == range.hi) {
      new (&result) Lane(exact(range.lo));
    } else {
      new (&result) Lane(Lane::floats(member::kInterval, {range.lo, range.hi}));
    }
    return true;
  }

  [[gnu::noinline]] static Lane productOfRanges(FloatOp op, const FloatMode& mode, const Lane& a,
                                                const Lane& b, bool fuses) {
    Range x;
    Range y;
    if (!read(a, x) || !read(b, y)) return general(op, mode, a, b, fuses);
    if (fuses && (((a.flags & Lane::kProduct) && std::abs(y.lo) == 1) ||
                  ((b.flags & Lane::kProduct) && std::abs(x.lo) == 1)))
      return general(op, mode, a, b, fuses);

    Range result;
    if (spansZero(x) || spansZero(y)) {
      if (op == FloatOp::Div || &a == &b) return general(op, mode, a, b, fuses);
      const auto [lo, hi] = std::minmax({x.lo * y.lo, x.lo * y.hi, x.hi * y.lo, x.hi * y.hi});
      result = {lo, hi};
    } else if (x.lo == 0 || y.lo == 0) {
      if (mode.noSignedZeros || (op == FloatOp::Div && y.lo == 0)) return general(op, mode, a, b, fuses);
      return exact(x.lo * y.lo);
    } else {
      result = scale(op, op == FloatOp::Div ? divisionUlps(kFormat, mode) : 0, x, y);
    }
    if (!hasOrdinaryEnds(result)) return general(op, mode, a, b, fuses);

    const bool exactOperands = a.isExact() && b.isExact(), marks = op == FloatOp::Mul && fuses;
    if (marks && exactOperands) return product(x.lo, y.lo);
    if (result.lo == result.hi) return marks ? general(op, mode, a, b, fuses) : exact(result.lo);
    const bool withinBound = exactOperands && (a.flags | b.flags) == 0;
    return laneOfRange(result, marks ? Lane::kProduct : withinBound ? Lane::kWithinBound : 0);
  }
};

FloatPredicate relationOf(double a, double b) {
  return a < b ? kLess : a > b ? kGreater : a == b ? kEqual : kUnordered;
}

[[gnu::noinline]] Lane compareSets(FloatPredicate predicate, Format format, const FloatMode& mode,
                                   const Lane& a, const Lane& b) {
  if (a.isVoid() || b.isVoid()) return opaqueResult(a, b);
  const FloatSet first = operandOf(format, mode, a);
  const FloatSet second = operandOf(format, mode, b);
  if (auto lacking = withoutNonFinite(format, mode, first); lacking && !isOpaque(a)) return *lacking;
  if (auto lacking = withoutNonFinite(format, mode, second); lacking && !isOpaque(b)) return *lacking;
  // Unsafe math may move terms across a comparison.
  if (!mode.practical && (dependsOnGrouping(a) || dependsOnGrouping(b)))
    return Lane::unknown(Cause::Reassociation);

  FloatPredicate possible = first.nan || second.nan ? kUnordered : 0;
  const bool oneValue = &a == &b && !(a.flags & Lane::kWide);
  const Pieces seconds = piecesOf(carrierOf(format), second);
  for (const Piece x : piecesOf(carrierOf(format), first)) {
    for (const Piece y : seconds) {
      if (x.lo < y.hi && !oneValue) possible |= kLess;
      if (x.hi > y.lo && !oneValue) possible |= kGreater;
      if (x.lo <= y.hi && y.lo <= x.hi) possible |= kEqual;
    }
  }
  return conditionOf(possible & predicate, possible & ~predicate, a, b);
}

}  // namespace

Lane floatBinary(FloatOp op, Format format, const FloatMode& mode, const Lane& a, const Lane& b,
                 Contraction contraction) {
  if (format.bits == 32 && Ordinary<float>::suits(mode))
    return Ordinary<float>::binary(op, mode, a, b, contraction);
  if (format.bits == 64 && Ordinary<double>::suits(mode))
    return Ordinary<double>::binary(op, mode, a, b, contraction);
  return generalBinary(op, format, mode, a, b, contraction);
}

template <typename Row>
bool floatBinaryOfEach(FloatOp op, Format format, const FloatMode& mode, const Pairs<Row>& pairs,
                       Contraction contraction) {
  using Floats = Ordinary<float>;
  if (format.bits == 32 && op != FloatOp::Div && Floats::suits(mode)) {
    constexpr std::array kLoops{Floats::each<FloatOp::Add, Row>, Floats::each<FloatOp::Sub, Row>,
                                Floats::each<FloatOp::Mul, Row>};
    return kLoops[static_cast<size_t>(op)](mode, pairs, contraction);
  }
  return std::ranges::all_of(pairs.indices, [&](unsigned i) {
    return isBounded(*new (pairs.results + i)
                         Lane(floatBinary(op, format, mode, pairs.a[i], pairs.b[i], contraction)));
  });
}

template bool floatBinaryOfEach(FloatOp, Format, const FloatMode&, const Pairs<LaneRow>&, Contraction);
template bool floatBinaryOfEach(FloatOp, Format, const FloatMode&, const Pairs<ExactRow>&, Contraction);

Lane floatNegate(Format format, const FloatMode& mode, const Lane& lane) {
  if (isOpaque(lane)) return opaqueResult(lane);
  if (lane.isExact() && lane.flags == 0) {
    const double magnitude = std::abs(decode(format, lane.bits));
    if (magnitude >= leastNormal(format) && std::isfinite(magnitude))
      return Lane::exact(lane.bits ^ signBitOf(format.bits));
  }
  if (const std::optional<Terms> terms =
          lane.flags & Lane::kRegroupable ? termsOf(format, lane) : std::nullopt) {
    if (lane.members & member::kCentred) return everyGrouping(format, -*terms);
    return asWritten(format, floatNegate(format, mode, withoutTerms(format, lane)), -*terms);
  }
  const FloatSet operand = operandOf(format, mode, lane);
  if (auto lacking = withoutNonFinite(format, mode, operand)) return *lacking;
  FloatSet negated = operand.negated();
  freeZeroSigns(mode, negated);

  Lane result = laneOf(format, negated);
  if (lane.flags & Lane::kWide) {
    FloatSet halves = floatsOf(format, lane).negated();
    halves.add(FloatSet{.positiveZero = negated.positiveZero, .negativeZero = negated.negativeZero});
    result = wideHalf(halves, negated);
  } else if (result.isExact() && lane.isExact() && (lane.flags & Lane::kProduct) && format.bits != 16) {
    result.keep(KeptProduct{-lane.keptProduct().value});
  }
  result.flags |= lane.flags & ~(Lane::kWide | Lane::kRegroupable);
  return result;
}

Lane floatCompare(FloatPredicate predicate, Format format, const FloatMode& mode, const Lane& a,
                  const Lane& b) {
  if (a.isExact() && b.isExact() && !((a.flags | b.flags) & (Lane::kWide | Lane::kRegroupable))) {
    const double x = decode(format, a.bits);
    const double y = decode(format, b.bits);
    const FormatSupport& support = mode.of(format);
    const bool mayFlush =
        support.mayFlush && std::max(std::abs(x), std::abs(y)) < leastNormal(format) && (x != 0 || y != 0);
    if (!mayFlush && support.infNan && !mode.finiteOnly)
      return Lane::exact((relationOf(x, y) & predicate) != 0);
  }
  return compareSets(predicate, format, mode, a, b);
}

}  // namespace clv
