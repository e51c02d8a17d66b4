#include "reference/machine/narrowing.h"

#include <algorithm>
#include <cmath>

#include "reference/numeric/float_set.h"
#include "reference/numeric/int_set.h"
#include "reference/program/control_flow.h"

namespace clv::machine {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Operand;

constexpr size_t kMostChanges = 64;

// Nothing if they have no member in common.
std::optional<Lane> meet(unsigned bits, const Lane& lane, const Lane& bound) {
  IntSet common(bits);
  bool isEmpty = true;
  for (const Run a : runsOf(bits, lane)) {
    for (const Run b : runsOf(bits, bound)) {
      if (a.hi < b.lo || b.hi < a.lo) continue;
      common.add(Run{std::max(a.lo, b.lo), std::min(a.hi, b.hi)});
      isEmpty = false;
    }
  }
  common.blame(lane);
  return isEmpty ? std::nullopt : std::optional(common.lane());
}

// The relations in which a comparison's first operand may stand to its second.
FloatPredicate relationsOf(IntPredicate predicate) {
  using enum IntPredicate;
  if (predicate == Eq) return kEqual;
  if (predicate == Ne) return kLess | kGreater;
  const bool isLess = predicate == ULt || predicate == ULe || predicate == SLt || predicate == SLe;
  const bool isStrict = predicate == ULt || predicate == UGt || predicate == SLt || predicate == SGt;
  return (isLess ? kLess : kGreater) | (isStrict ? 0 : kEqual);
}

bool has(FloatPredicate relations, FloatPredicate relation) { return (relations & relation) != 0; }

FloatPredicate mirrored(FloatPredicate relations) {
  return (relations & (kEqual | kUnordered)) | (has(relations, kLess) ? kGreater : 0) |
         (has(relations, kGreater) ? kLess : 0);
}

// The integers that stand in one of these relations to some member of `other`; more if there are none.
Lane integersRelatedTo(const Lane& other, FloatPredicate relations, unsigned bits, bool isSigned) {
  const uint64_t mask = maskOf(bits), least = isSigned ? signBitOf(bits) : 0, greatest = (least - 1) & mask;
  if (relations == kEqual) return other;
  if (has(relations, kLess) && has(relations, kGreater))
    return other.isExact() ? intRange(bits, (other.bits + 1) & mask, (other.bits - 1) & mask)
                           : Lane::unknown(Cause::WideSet);
  const Bounds<int64_t> asSigned = signedBounds(bits, other);
  const Bounds<uint64_t> ends =
      isSigned ? Bounds<uint64_t>{static_cast<uint64_t>(asSigned.lo), static_cast<uint64_t>(asSigned.hi)}
               : unsignedBounds(bits, other);
  const uint64_t gap = has(relations, kEqual) ? 0 : 1;
  return has(relations, kLess) ? intRange(bits, least, (ends.hi - gap) & mask)
                               : intRange(bits, (ends.lo + gap) & mask, greatest);
}

// Of the members other than NaN.
Bounds<double> endsOf(const FloatSet& set) { return {set.ends().lo, set.ends().hi}; }

bool isRecomputable(const Instruction& instruction) {
  const Op op = instruction.op;
  return instruction.type.lanes == 1 &&
         (op == Op::Move || op == Op::IntBinary || op == Op::Truncate || op == Op::ZeroExtend ||
          op == Op::SignExtend || op == Op::FloatBinary || op == Op::Convert || op == Op::Offset);
}

}  // namespace

bool Narrowing::mayNarrow(Operand operand) const {
  if ((operand & ir::kConstantBit) != 0 || changes_.size() >= kMostChanges) return false;
  const Lane& lane = *registers_.in(operand);
  return !lane.isExact() && !lane.isVoid() && lane.kind != Kind::Pointer;
}

bool Narrowing::isChanged(Operand operand) const {
  return std::any_of(changes_.begin(), changes_.end(),
                     [&](const Change& each) { return each.operand == operand; });
}

void Narrowing::set(Operand operand, const Lane& lane) {
  changes_.push_back({operand, *registers_.in(operand), lane});
  *registers_.out(operand) = lane;
}

void Narrowing::assume(uint32_t edge, const Execute& execute) {
  assumeEdge(frame_.current(), edge);
  recompute(execute);
}

void Narrowing::undo() {
  std::for_each(changes_.rbegin(), changes_.rend(), [&](const auto& change) {
    if (Lane& lane = *registers_.out(change.operand); lane == change.after) lane = change.before;
  });
}

void Narrowing::assumeEdge(const Instruction& terminator, uint32_t edge) {
  if (terminator.op == Op::Branch) narrowInteger(terminator.a, Lane::exact(edge == terminator.detail));
  if (terminator.op != Op::Switch) return;
  for (const ir::SwitchTable::Case& entry : code_.switches[terminator.detail].cases) {
    if (entry.edge == edge) narrowInteger(terminator.a, Lane::exact(entry.value));
  }
}

void Narrowing::narrowInteger(Operand operand, const Lane& bound) {
  if (!mayNarrow(operand) || registers_.in(operand)->kind == Kind::Floats) return;
  const std::optional<Lane> narrower = meet(bitsOf(code_.registers[operand]), *registers_.in(operand), bound);
  if (!narrower || isOpaque(*narrower) || *narrower == *registers_.in(operand)) return;
  set(operand, *narrower);
  if (const Instruction* definition = frame_.function->definitions[operand]) {
    narrowOperands(*definition, *narrower);
  } else if (code_.registers[operand] == Scalar::Bool && narrower->isExact()) {
    narrowPhi(operand, narrower->bits != 0);
  }
}

void Narrowing::narrowOperands(const Instruction& definition, const Lane& result) {
  const unsigned bits = bitsOf(definition.type.scalar), fromBits = bitsOf(definition.from.scalar);
  switch (definition.op) {
    case Op::ZeroExtend:
    case Op::SignExtend: return narrowInteger(definition.a, truncate(bits, fromBits, result));
    case Op::Truncate:
      if (unsignedBounds(fromBits, *registers_.in(definition.a)).hi <= maskOf(bits))
        narrowInteger(definition.a, zeroExtend(bits, fromBits, result));
      return;
    case Op::IntBinary: return narrowBinary(definition, result);
    case Op::Load: return narrowLoaded(definition, result);
    case Op::IntCompare:
      if (result.isExact()) compareIntegers(definition, result.bits != 0);
      return;
    case Op::FloatCompare:
      if (result.isExact()) {
        const auto relations =
            static_cast<FloatPredicate>(result.bits != 0 ? definition.variant : ~definition.variant);
        compareFloats(definition.a, relations, *registers_.in(definition.b));
        compareFloats(definition.b, mirrored(relations), *registers_.in(definition.a));
      }
      return;
    default: return;
  }
}

void Narrowing::narrowBinary(const Instruction& definition, const Lane& result) {
  const unsigned bits = bitsOf(definition.type.scalar);
  const auto op = static_cast<IntOp>(definition.variant);
  for (const auto& [own, other] :
       {std::pair{definition.a, definition.b}, std::pair{definition.b, definition.a}}) {
    const Lane second = *registers_.in(other);
    if (second.isVoid() || second.kind == Kind::Pointer) continue;
    if (op == IntOp::Add) narrowInteger(own, intBinary(IntOp::Sub, bits, result, second));
    if (op == IntOp::Sub && own == definition.a)
      narrowInteger(own, intBinary(IntOp::Add, bits, result, second));
    if (op == IntOp::Xor) narrowInteger(own, intBinary(IntOp::Xor, bits, result, second));
    const Bounds<uint64_t> ends = unsignedBounds(bits, result);
    if (op == IntOp::And) narrowInteger(own, intRange(bits, ends.lo, maskOf(bits)));
    if (op == IntOp::Or) narrowInteger(own, intRange(bits, 0, ends.hi));
  }
}

// Only while nothing can have changed the place since.
void Narrowing::narrowLoaded(const Instruction& load, const Lane& result) {
  const Instruction *start = &code_.code[code_.blocks[frame_.block].start], *branch = &frame_.current();
  const auto leavesMemoryAlone = [](const Instruction& each) { return each.op <= Op::Load; };
  if (&load >= start && &load < branch && std::all_of(&load, branch, leavesMemoryAlone))
    state_.memory.narrow(*registers_.in(load.a), load.type.scalar, result);
}

// The value of `a && b` tells by which way it came, and so what was tested on that way.
void Narrowing::narrowPhi(Operand phi, bool truth) {
  struct Way {
    uint32_t block, edge;
  };
  std::vector<std::vector<Way>> waysInto(code_.blocks.size());
  std::vector<std::pair<Way, Operand>> possible;
  for (uint32_t block = 0; block < code_.blocks.size(); ++block) {
    for (const uint32_t edge : ir::edgesFrom(code_, block)) {
      waysInto[code_.edges[edge].block].push_back({block, edge});
      for (const ir::LaneCopy copy : code_.edges[edge].copies) {
        const bool isOpposite =
            (copy.from & ir::kConstantBit) != 0 && *registers_.in(copy.from) == Lane::exact(!truth);
        if (copy.to == phi && !isOpposite) possible.emplace_back(Way{block, edge}, copy.from);
      }
    }
  }
  if (possible.size() != 1) return;
  Way way = possible.front().first;
  // At the head of a loop, the registers that were tested may have been assigned again.
  const uint32_t target = code_.edges[way.edge].block;
  if (std::any_of(waysInto[target].begin(), waysInto[target].end(),
                  [&](Way each) { return each.block >= target; }))
    return;
  narrowInteger(possible.front().second, Lane::exact(truth));
  for (;; way = waysInto[way.block].front()) {
    assumeEdge(ir::codeOf(code_, way.block).back(), way.edge);
    if (waysInto[way.block].size() != 1) return;
  }
}

void Narrowing::compareIntegers(const Instruction& comparison, bool truth) {
  const Lane a = *registers_.in(comparison.a), b = *registers_.in(comparison.b);
  if (a.kind > Kind::Unknown || b.kind > Kind::Unknown) return;
  const auto predicate = static_cast<IntPredicate>(comparison.variant);
  const auto relations =
      static_cast<FloatPredicate>(relationsOf(predicate) ^ (truth ? 0 : kLess | kEqual | kGreater));
  const unsigned bits = bitsOf(comparison.from.scalar);
  const bool isSigned = predicate >= IntPredicate::SLt;
  narrowInteger(comparison.a, integersRelatedTo(b, relations, bits, isSigned));
  narrowInteger(comparison.b, integersRelatedTo(a, mirrored(relations), bits, isSigned));
}

void Narrowing::compareFloats(Operand operand, FloatPredicate relations, const Lane& other) {
  const FloatMode& mode = state_.program.floats;
  // A half may be held as a float, and unsafe math may compute a value anew for each use.
  if (!mayNarrow(operand) || code_.registers[operand] == Scalar::F16 || mode.unsafeMath) return;
  const Format format = formatOf(code_.registers[operand]);
  const FloatSet others = floatsOf(format, other);
  if (others.nan && has(relations, kUnordered)) return;
  Bounds<double> bounds = endsOf(others);
  if (!has(relations, kEqual))
    bounds = {std::nextafter(bounds.lo, kInfinity), std::nextafter(bounds.hi, -kInfinity)};
  if (mode.of(format).mayFlush) {
    if (std::abs(bounds.lo) <= leastNormal(format)) bounds.lo = -leastNormal(format);
    if (std::abs(bounds.hi) <= leastNormal(format)) bounds.hi = leastNormal(format);
  }
  narrowFloat(
      operand,
      {has(relations, kLess) ? -kInfinity : bounds.lo, has(relations, kGreater) ? kInfinity : bounds.hi},
      has(relations, kUnordered));
}

void Narrowing::narrowFloat(Operand operand, Bounds<double> bounds, bool mayBeNan) {
  if (!mayNarrow(operand) || code_.registers[operand] == Scalar::F16) return;
  const Format format = formatOf(code_.registers[operand]);
  const Lane lane = *registers_.in(operand);
  const FloatSet all = floatsOf(format, lane);
  const double lo = roundTo(format, std::max(bounds.lo, endsOf(all).lo), Rounding::Up),
               hi = roundTo(format, std::min(bounds.hi, endsOf(all).hi), Rounding::Down);
  if (lo > hi) return;
  FloatSet rest = FloatSet::between(format, lo, hi);
  rest.positiveZero &= all.positiveZero;
  rest.negativeZero &= all.negativeZero;
  rest.nan = all.nan && mayBeNan;
  if (rest.empty() || rest == all) return;
  Lane narrower = laneOf(format, rest);
  if ((lane.flags & Lane::kProduct) != 0) {
    narrower.flags |= Lane::kProduct;
    if (narrower.isExact()) narrower.keep(KeptProduct{});
  }
  set(operand, narrower);
  // A float that is compared with an unsuffixed literal.
  const Instruction* definition = frame_.function->definitions[operand];
  if (definition != nullptr && definition->op == Op::Convert && definition->from.scalar == Scalar::F32 &&
      !state_.program.floats.f32.mayFlush && (lane.flags & Lane::kProduct) == 0)
    narrowFloat(definition->a, bounds, mayBeNan);
}

// The code is in an order in which each definition comes before its uses.
void Narrowing::recompute(const Execute& execute) {
  if (changes_.empty()) return;
  for (const Instruction& instruction : code_.code) {
    if (changes_.size() >= kMostChanges) return;
    if (!isRecomputable(instruction) || registers_.in(instruction.result)->isExact()) continue;
    if (isChanged(instruction.result) || !(isChanged(instruction.a) || isChanged(instruction.b))) continue;
    const Lane before = *registers_.in(instruction.result);
    try {
      execute(instruction);
      changes_.push_back({instruction.result, before, *registers_.in(instruction.result)});
    } catch (const Finding&) {
      *registers_.out(instruction.result) = before;  // it is on a path that was not taken
    }
  }
}

}  // namespace clv::machine
