#include "reference/numeric/int_set.h"

#include <algorithm>
#include <limits>

#include "reference/numeric/float_set.h"

namespace clv {
namespace {

// Adds the bits of the members that have no sign bit, with `sign` put in its place.
void addPositiveFloats(Format format, const FloatSet& set, uint64_t sign, Runs& runs) {
  Run run{~uint64_t{0}, 0};
  auto include = [&](uint64_t lo, uint64_t hi) { run = {std::min(run.lo, lo), std::max(run.hi, hi)}; };
  if (set.positiveZero) include(0, 0);
  if (set.hasInterval() && set.hi > 0)
    include(set.lo > 0 ? encode(format, set.lo) : 1, encode(format, set.hi));
  if (set.nan)
    include(encode(format, std::numeric_limits<double>::infinity()) + 1, signBitOf(format.bits) - 1);
  if (run.lo <= run.hi) runs.push({run.lo | sign, run.hi | sign});
}

}  // namespace

Runs runsOf(unsigned bits, const Lane& lane) {
  Runs runs;
  const uint64_t sign = signBitOf(bits);
  if (lane.isExact()) {
    runs.push({lane.bits, lane.bits});
  } else if (lane.kind == Kind::Floats) {
    const Format format = formatOf(unsignedOfBits(bits));
    const FloatSet set = floatsOf(format, lane);
    addPositiveFloats(format, set, 0, runs);
    addPositiveFloats(format, set.negated(), sign, runs);
  } else {
    const uint64_t mask = maskOf(bits);
    const PatternRange range = lane.kind == Kind::Ints ? lane.patterns() : PatternRange{0, mask};
    const uint64_t last = range.last & mask;
    for (uint64_t first = range.first & mask;;) {
      const uint64_t endOfHalf = first | (sign - 1);
      const bool ends = first <= last && last <= endOfHalf;
      runs.push({first, ends ? last : endOfHalf});
      if (ends) break;
      first = (endOfHalf + 1) & mask;
    }
  }
  return runs;
}

void IntSet::add(Int128 lo, Int128 hi) {
  const uint64_t first = static_cast<uint64_t>(lo) & mask_;
  const UInt128 span = std::min<UInt128>(static_cast<UInt128>(hi) - static_cast<UInt128>(lo), mask_);
  // The cover of two arcs starts where one of them does.
  const UInt128 fromOld = std::max<UInt128>(span_, ((first - first_) & mask_) + span);
  const UInt128 fromNew = empty_ ? span : std::max(span, UInt128{(first_ - first) & mask_} + span_);
  const bool moves = empty_ || fromNew < fromOld;
  if (moves) first_ = first;
  span_ = static_cast<uint64_t>(std::min<UInt128>(moves ? fromNew : fromOld, mask_));
  empty_ = false;
}

void IntSet::blame(const Lane& operand) {
  if (cause_ != Cause::None) return;
  if (operand.kind == Kind::Pointer) {
    cause_ = Cause::Address;
  } else if (operand.kind == Kind::Floats) {
    if (operand.members & member::kNan) cause_ = Cause::NanBits;
  } else {
    cause_ = operand.cause;
    origin_ = cause_ == Cause::None ? 0 : operand.origin;
  }
}

Lane IntSet::lane() const {
  if (span_ == 0) return Lane::exact(first_);
  if (span_ < mask_) return Lane::ints({first_, (first_ + span_) & mask_}, cause_, origin_);
  if (cause_ != Cause::None) return Lane::unknown(cause_, origin_);
  return mask_ == 1 ? intRange(1, 0, 1) : Lane::unknown(Cause::WideSet);
}

Lane conditionOf(bool mayHold, bool mayFail, const Lane& a, const Lane& b) {
  if (mayHold != mayFail) return Lane::exact(mayHold);
  IntSet both(1);
  both.add(0, 1);
  // That a float may be NaN leaves a test of it undecided, but its bits are not to blame.
  if (a.kind != Kind::Floats) both.blame(a);
  if (b.kind != Kind::Floats) both.blame(b);
  return both.lane();
}

}  // namespace clv
