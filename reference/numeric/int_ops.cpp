#include "reference/numeric/int_ops.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>

#include "reference/numeric/float_set.h"
#include "reference/numeric/int_set.h"
#include "reference/numeric/regrouping.h"

namespace clv {
namespace {

using Wide = Bounds<Int128>;

bool isDivision(IntOp op) { return op >= IntOp::UDiv && op <= IntOp::SRem; }
bool isShift(IntOp op) { return op >= IntOp::Shl && op <= IntOp::AShr; }

Certainty certaintyOf(bool may, bool mayNot) {
  return !may ? Certainty::Never : mayNot ? Certainty::Possibly : Certainty::Always;
}

bool traps(IntOp op, unsigned bits, uint64_t a, uint64_t b) {
  return b == 0 || ((op == IntOp::SDiv || op == IntOp::SRem) && a == signBitOf(bits) && b == maskOf(bits));
}

Lane exactBinary(IntOp op, unsigned bits, uint64_t a, uint64_t b) {
  if (isDivision(op) ? traps(op, bits, a, b) : isShift(op) && b >= bits)
    return Lane::voided(Cause::OutsideDomain);
  uint64_t result = 0;
  switch (op) {
    case IntOp::Add: result = a + b; break;
    case IntOp::Sub: result = a - b; break;
    case IntOp::Mul: result = a * b; break;
    case IntOp::UDiv: result = a / b; break;
    case IntOp::SDiv: result = signExtend(a, bits) / signExtend(b, bits); break;
    case IntOp::URem: result = a % b; break;
    case IntOp::SRem: result = signExtend(a, bits) % signExtend(b, bits); break;
    case IntOp::Shl: result = a << b; break;
    case IntOp::LShr: result = a >> b; break;
    case IntOp::AShr: result = signExtend(a, bits) >> b; break;
    case IntOp::And: result = a & b; break;
    case IntOp::Or: result = a | b; break;
    case IntOp::Xor: result = a ^ b; break;
  }
  return Lane::exact(result & maskOf(bits));
}

// For a function that is monotonic in each argument.
template <typename Function>
Wide corners(Wide a, Wide b, Function f) {
  const auto [lo, hi] = std::minmax({f(a.lo, b.lo), f(a.lo, b.hi), f(a.hi, b.lo), f(a.hi, b.hi)});
  return {lo, hi};
}

// Add, Sub or Mul, without wrapping.
Wide arithmetic(IntOp op, Wide a, Wide b) {
  if (op == IntOp::Add) return {a.lo + b.lo, a.hi + b.hi};
  if (op == IntOp::Sub) return {a.lo - b.hi, a.hi - b.lo};
  return corners(a, b, [](Int128 x, Int128 y) { return x * y; });
}

Wide negated(Wide a) { return {-a.hi, -a.lo}; }

Wide remainder(Wide a, Wide b) {
  const Wide top = a.lo < 0 ? negated(a) : a;
  const Wide bottom = b.lo < 0 ? negated(b) : b;
  const Int128 quotient = top.lo / bottom.hi;
  const Wide rest = quotient == top.hi / bottom.lo
                        ? Wide{top.lo - quotient * bottom.hi, top.hi - quotient * bottom.lo}
                        : Wide{0, std::min(top.hi, bottom.hi - 1)};
  return a.lo < 0 ? negated(rest) : rest;
}

// Raising one operand to a bit that the other already supplies clears all of its lower bits for nothing.
uint64_t leastOr(Run a, Run b) {
  for (uint64_t bit = std::bit_floor(a.lo ^ b.lo); bit != 0; bit >>= 1) {
    if (!((a.lo ^ b.lo) & bit)) continue;
    const Run& lacking = a.lo & bit ? b : a;
    const Run& supplying = a.lo & bit ? a : b;
    const uint64_t raised = (lacking.lo | bit) & ~(bit - 1);
    if (raised <= lacking.hi) return raised | supplying.lo;
  }
  return a.lo | b.lo;
}

// A bit that both operands supply can be traded, in one of them, for all the lower bits.
uint64_t greatestOr(Run a, Run b) {
  for (uint64_t bit = std::bit_floor(a.hi & b.hi); bit != 0; bit >>= 1) {
    if (!(a.hi & b.hi & bit)) continue;
    if (((a.hi - bit) | (bit - 1)) >= a.lo || ((b.hi - bit) | (bit - 1)) >= b.lo)
      return a.hi | b.hi | (bit - 1);
  }
  return a.hi | b.hi;
}

Run inverted(Run a) { return {~a.hi, ~a.lo}; }
Run orOf(Run a, Run b) { return {leastOr(a, b), greatestOr(a, b)}; }
Run andOf(Run a, Run b) { return inverted(orOf(inverted(a), inverted(b))); }
Run xorOf(Run a, Run b) {
  const Run onlyA = andOf(a, inverted(b));
  const Run onlyB = andOf(inverted(a), b);
  return {onlyA.lo | onlyB.lo, greatestOr({0, onlyA.hi}, {0, onlyB.hi})};
}

Wide runBinary(IntOp op, unsigned bits, Run first, Run second) {
  const bool isSigned = op != IntOp::UDiv && op != IntOp::URem && op != IntOp::LShr;
  const Wide a = valuesOf(bits, isSigned, first);
  const Wide b = valuesOf(bits, isSigned, second);
  switch (op) {
    case IntOp::UDiv:
    case IntOp::SDiv: return corners(a, b, [](Int128 x, Int128 y) { return x / y; });
    case IntOp::URem:
    case IntOp::SRem: return remainder(a, b);
    case IntOp::Shl: return corners(a, b, [](Int128 x, Int128 y) { return x * (Int128{1} << y); });
    case IntOp::LShr:
    case IntOp::AShr: return corners(a, b, [](Int128 x, Int128 y) { return x >> y; });
    case IntOp::And: return valuesOf(bits, false, andOf(first, second));
    case IntOp::Or: return valuesOf(bits, false, orOf(first, second));
    case IntOp::Xor: return valuesOf(bits, false, xorOf(first, second));
    default: return arithmetic(op, a, b);
  }
}

// Masks that keep a lane whole, or touch only the sign of a set of floats, lose nothing to an arc.
std::optional<Lane> masked(IntOp op, unsigned bits, const Lane& lane, uint64_t mask) {
  if (lane.kind != Kind::Floats) return std::nullopt;
  if (mask == (op == IntOp::And ? maskOf(bits) : 0)) return lane;

  const Format format = formatOf(unsignedOfBits(bits));
  const FloatSet set = floatsOf(format, lane);
  const uint64_t sign = signBitOf(bits);
  FloatSet result;
  if (op == IntOp::Xor && mask == sign) {
    result = set.negated();
  } else if (op == IntOp::And && mask == sign) {
    for (const Run run : runsOf(bits, lane)) result.add(run.lo & sign ? -0.0 : 0.0);
    return laneOf(format, result);
  } else if ((op == IntOp::And && mask == sign - 1) || (op == IntOp::Or && mask == sign)) {
    result = {.nan = set.nan, .positiveZero = set.positiveZero || set.negativeZero};
    if (set.hasInterval()) {
      result.lo = std::max({set.lo, -set.hi, leastSubnormal(format)});
      result.hi = std::max(-set.lo, set.hi);
    }
    if (op == IntOp::Or) result = result.negated();
  } else {
    return std::nullopt;
  }
  Lane signedAnew = laneOf(format, result);
  if (!signedAnew.isExact()) signedAnew.flags = lane.flags & Lane::kWithinBound;
  return signedAnew;
}

Certainty isUndefined(IntOp op, unsigned bits, const Lane& a, const Lane& b) {
  if (isDivision(op)) return divisionTraps(op, bits, a, b);
  if (!isShift(op)) return Certainty::Never;
  const auto count = unsignedBounds(bits, b);
  return certaintyOf(count.hi >= bits, count.lo < bits);
}

[[gnu::noinline]] Lane setBinary(IntOp op, unsigned bits, const Lane& a, const Lane& b) {
  if (a.isVoid() || b.isVoid()) return opaqueResult(a, b);
  if (const Certainty undefined = isUndefined(op, bits, a, b); undefined != Certainty::Never) {
    return Lane::voided(undefined == Certainty::Always ? Cause::OutsideDomain : Cause::PossiblyUndefined);
  }
  if (op >= IntOp::And && (a.isExact() || b.isExact())) {
    if (auto lane = a.isExact() ? masked(op, bits, b, a.bits) : masked(op, bits, a, b.bits)) return *lane;
  }
  IntSet result(bits);
  const Runs seconds = runsOf(bits, b);
  for (const Run first : runsOf(bits, a)) {
    for (const Run second : seconds) {
      const Wide values = runBinary(op, bits, first, second);
      result.add(values.lo, values.hi);
    }
  }
  result.blame(a);
  result.blame(b);
  return result.lane();
}

template <typename T>
bool holds(IntPredicate predicate, T a, T b) {
  using enum IntPredicate;
  switch (predicate) {
    case Eq: return a == b;
    case Ne: return a != b;
    case ULt:
    case SLt: return a < b;
    case ULe:
    case SLe: return a <= b;
    case UGt:
    case SGt: return a > b;
    case UGe:
    case SGe: break;
  }
  return a >= b;
}

[[gnu::noinline]] Lane setCompare(IntPredicate predicate, unsigned bits, const Lane& a, const Lane& b) {
  if (a.isVoid() || b.isVoid()) return opaqueResult(a, b);
  const bool isSigned = predicate >= IntPredicate::SLt;
  bool mayHold = false;
  bool mayFail = false;
  auto admit = [&](int order) { (holds(predicate, order, 0) ? mayHold : mayFail) = true; };
  const Runs seconds = runsOf(bits, b);
  for (const Run first : runsOf(bits, a)) {
    for (const Run second : seconds) {
      const Wide x = valuesOf(bits, isSigned, first);
      const Wide y = valuesOf(bits, isSigned, second);
      if (x.lo < y.hi) admit(-1);
      if (x.hi > y.lo) admit(1);
      if (x.lo <= y.hi && y.lo <= x.hi) admit(0);
    }
  }
  return conditionOf(mayHold, mayFail, a, b);
}

[[gnu::noinline]] Lane resize(unsigned fromBits, unsigned toBits, bool isSigned, const Lane& lane) {
  if (lane.isVoid() || fromBits == toBits) return lane;
  IntSet result(toBits);
  for (const Run run : runsOf(fromBits, lane)) {
    const Wide values = valuesOf(fromBits, isSigned, run);
    result.add(values.lo, values.hi);
  }
  result.blame(lane);
  return result.lane();
}

template <typename T>
Bounds<T> boundsOf(unsigned bits, const Lane& lane) {
  Bounds<T> bounds{std::numeric_limits<T>::max(), std::numeric_limits<T>::min()};
  for (const Run run : runsOf(bits, lane)) {
    const Wide values = valuesOf(bits, std::numeric_limits<T>::is_signed, run);
    bounds = {std::min(bounds.lo, static_cast<T>(values.lo)), std::max(bounds.hi, static_cast<T>(values.hi))};
  }
  return bounds;
}

}  // namespace

Bounds<uint64_t> unsignedBounds(unsigned bits, const Lane& lane) {
  if (lane.isExact()) return {lane.bits, lane.bits};
  return boundsOf<uint64_t>(bits, lane);
}

Bounds<int64_t> signedBounds(unsigned bits, const Lane& lane) {
  if (lane.isExact()) return {signExtend(lane.bits, bits), signExtend(lane.bits, bits)};
  return boundsOf<int64_t>(bits, lane);
}

Lane intRange(unsigned bits, uint64_t first, uint64_t last) {
  const uint64_t mask = maskOf(bits);
  if ((first & mask) == (last & mask)) return Lane::exact(first & mask);
  return Lane::ints({first & mask, last & mask});
}

Lane intBinary(IntOp op, unsigned bits, const Lane& a, const Lane& b) {
  if (a.isPlain() && b.isPlain()) return exactBinary(op, bits, a.bits, b.bits);
  if (roundsWhenRegrouped(a) || roundsWhenRegrouped(b))
    return intBinary(op, bits, regroupedBits(bits, a), regroupedBits(bits, b));
  return a.isExact() && b.isExact() ? exactBinary(op, bits, a.bits, b.bits) : setBinary(op, bits, a, b);
}

Certainty overflowsSigned(IntOp op, unsigned bits, const Lane& a, const Lane& b) {
  if (a.isExact() && b.isExact()) {
    const int64_t x = signExtend(a.bits, bits);
    const int64_t y = signExtend(b.bits, bits);
    int64_t result = 0;
    const bool wraps = op == IntOp::Add   ? __builtin_add_overflow(x, y, &result)
                       : op == IntOp::Sub ? __builtin_sub_overflow(x, y, &result)
                                          : __builtin_mul_overflow(x, y, &result);
    return certaintyOf(wraps || signExtend(static_cast<uint64_t>(result), bits) != result, false);
  }
  const Int128 limit = signBitOf(bits);
  bool may = false;
  bool mayNot = false;
  const Runs seconds = runsOf(bits, b);
  for (const Run first : runsOf(bits, a)) {
    for (const Run second : seconds) {
      const Wide values = arithmetic(op, valuesOf(bits, true, first), valuesOf(bits, true, second));
      may = may || values.lo < -limit || values.hi >= limit;
      mayNot = mayNot || (values.hi >= -limit && values.lo < limit);
    }
  }
  return certaintyOf(may, mayNot);
}

Certainty divisionTraps(IntOp op, unsigned bits, const Lane& a, const Lane& b) {
  if (a.isExact() && b.isExact()) return certaintyOf(traps(op, bits, a.bits, b.bits), false);
  const auto divisor = unsignedBounds(bits, b);
  const auto leastDividend = static_cast<uint64_t>(signedBounds(bits, a).lo) & maskOf(bits);
  return certaintyOf(divisor.lo == 0 || traps(op, bits, leastDividend, divisor.hi), divisor.hi != 0);
}

Lane intCompare(IntPredicate predicate, unsigned bits, const Lane& a, const Lane& b) {
  if (!a.isExact() || !b.isExact()) return setCompare(predicate, bits, a, b);
  // Flipping the sign bit turns the signed order into the unsigned one.
  const uint64_t flip = predicate >= IntPredicate::SLt ? signBitOf(bits) : 0;
  return Lane::exact(holds(predicate, a.bits ^ flip, b.bits ^ flip));
}

Lane truncate(unsigned fromBits, unsigned toBits, const Lane& lane) {
  return lane.isPlain() ? Lane::exact(lane.bits & maskOf(toBits))
                        : resize(fromBits, toBits, false, regroupedBits(fromBits, lane));
}

Lane zeroExtend(unsigned fromBits, unsigned toBits, const Lane& lane) {
  return lane.isPlain() ? Lane::exact(lane.bits)
                        : resize(fromBits, toBits, false, regroupedBits(fromBits, lane));
}

Lane signExtend(unsigned fromBits, unsigned toBits, const Lane& lane) {
  if (!lane.isPlain()) return resize(fromBits, toBits, true, regroupedBits(fromBits, lane));
  return Lane::exact(static_cast<uint64_t>(signExtend(lane.bits, fromBits)) & maskOf(toBits));
}

}  // namespace clv
