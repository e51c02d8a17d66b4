#include "reference/machine/float_updates.h"

#include <algorithm>

#include "reference/builtins/passed_floats.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/regrouping.h"

namespace clv::machine {
namespace {

bool maySignal(Format format, const Lane& lane) {
  const bool isQuiet = lane.isExact() && (lane.bits >> (format.precision - 2) & 1) != 0;
  return !isQuiet && floatsOf(format, lane).nan;
}

bool holdsZero(const FloatSet& set) { return set.positiveZero || set.negativeZero; }

// A quiet NaN yields to a number, a signalling one may not, and either of two zeros will do.
Lane extremeOf(bool least, Format format, const FloatMode& mode, const Lane& x, const Lane& y,
               bool isCrowded) {
  const FormatSupport& support = mode.of(format);
  FloatSet a = floatsOf(format, x), b = floatsOf(format, y);
  if ((mode.finiteOnly || !support.infNan) && !(a.isFinite() && b.isFinite()))
    return Lane::unknown(Cause::ImplementationDefined);
  const bool signals = maySignal(format, x) || maySignal(format, y);
  // The NaN that it may leave makes the place forget all that came before.
  if (signals && isCrowded) return Lane::unknown(Cause::AtomicOrder);
  if (support.mayFlush) a = builtins::orFlushed(format, a), b = builtins::orFlushed(format, b);

  FloatSet result;
  if (const FloatInterval p = a.ends(), q = b.ends(); p.lo <= p.hi && q.lo <= q.hi) {
    result = least ? FloatSet::between(format, std::min(p.lo, q.lo), std::min(p.hi, q.hi))
                   : FloatSet::between(format, std::max(p.lo, q.lo), std::max(p.hi, q.hi));
    result.positiveZero &= a.positiveZero || b.positiveZero;
    result.negativeZero &= a.negativeZero || b.negativeZero;
  }
  // Numbers that are flushed for the comparison tie.
  const bool mayTie = support.mayFlush && holdsZero(a) && holdsZero(b);
  if (b.nan || mayTie) result.add(a);
  if (a.nan || mayTie) result.add(b);
  result.nan = signals || (a.nan && b.nan);
  if (mode.noSignedZeros && holdsZero(result)) result.positiveZero = result.negativeZero = true;
  return laneOf(format, result);
}

}  // namespace

Lane FloatUpdates::apply(ir::AtomicOp op, Scalar type, const FloatMode& mode, const Lane& old,
                         const Lane& operand, bool isCrowded) {
  if (isOpaque(old) || isOpaque(operand)) return opaqueResult(old, operand);
  const Format format = formatOf(type);
  const Lane before = regroupedBits(format.bits, old), given = regroupedBits(format.bits, operand);
  if (op == ir::AtomicOp::Min || op == ir::AtomicOp::Max)
    return extremeOf(op == ir::AtomicOp::Min, format, mode, before, given, isCrowded);

  if (!sum_ || type != type_ || floatsOf(format, old) != left_) {
    sum_ = builtins::Reduction::start(builtins::ReductionOp::Add, type, mode);
    sum_->add(before);
    type_ = type;
  }
  const bool adds = op == ir::AtomicOp::Add;
  sum_->add(adds ? given : laneOf(format, floatsOf(format, given).negated()));
  const Lane next = isCrowded ? sum_->result()
                              : floatBinary(adds ? FloatOp::Add : FloatOp::Sub, format, mode, old, operand);
  left_ = floatsOf(format, next);
  return next;
}

}  // namespace clv::machine
