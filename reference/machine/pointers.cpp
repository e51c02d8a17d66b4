#include "reference/machine/pointers.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "reference/numeric/lane_ops.h"
#include "reference/program/pointer.h"

namespace clv::machine {
namespace {

using ir::Pointer;

constexpr int64_t kFurthest = std::numeric_limits<int32_t>::max();
constexpr int64_t kMostWrapped = 1 << 24;

bool isPointer(const Lane& lane) { return lane.kind == Kind::Pointer; }
bool isSinglePointer(const Lane& lane) { return isPointer(lane) && ir::pointerOf(lane).alternatives == 0; }
int64_t spanOf(const Pointer& pointer) { return int64_t{pointer.stride} * pointer.alternatives; }

// The offsets from `first` to `first + span`, at multiples of `stride` from the first.
Lane spread(ir::ObjectId object, Pointer pointer, int64_t first, int64_t span, int64_t stride) {
  if (span == 0) stride = 0;
  if (stride > std::numeric_limits<uint16_t>::max() || span > stride * std::numeric_limits<uint8_t>::max())
    return Lane::unknown(Cause::WideSet);
  if (pointer.offset == Pointer::kWild || (first < -kFurthest && pointer.offset != Pointer::kFar)) {
    pointer.offset = Pointer::kWild;
  } else if (pointer.offset != Pointer::kFar) {
    pointer.offset = first + span > kFurthest ? Pointer::kFar : static_cast<int32_t>(first);
  }
  pointer.stride = static_cast<uint16_t>(stride);
  pointer.alternatives = static_cast<uint8_t>(span == 0 ? 0 : span / stride);
  return ir::pointerLane(object, pointer);
}

Lane offsetOf(const Lane& lane) {
  const Pointer pointer = ir::pointerOf(lane);
  // Biased, so that signed and unsigned comparisons agree.
  const auto first = static_cast<uint64_t>(pointer.offset + 2 * kFurthest);
  return intRange(64, first, first + spanOf(pointer));
}

}  // namespace

Lane offsetPointer(const Lane& base, const Lane& index, unsigned indexBits, int64_t scale) {
  if (index.isVoid()) return index;
  if (!isPointer(base)) {
    if (!base.isExact()) return base;
    if (!index.isExact()) return Lane::unknown(Cause::Address);
    return Lane::exact(base.bits + static_cast<uint64_t>(signExtend(index.bits, indexBits)) * scale);
  }
  if (index.kind == Kind::Unknown) return index;
  Pointer pointer = ir::pointerOf(base);
  const Bounds<int64_t> bounds = signedBounds(indexBits, index);
  // Such an index is a negative one that has wrapped, and no wish for a larger object.
  if (bounds.hi >= UINT32_MAX - kMostWrapped) pointer.offset = Pointer::kWild;
  // Clamped far enough out to be wild, and near enough for the products to fit.
  const auto scaled = [&](int64_t value) { return std::clamp(value, -2 * kFurthest, 2 * kFurthest) * scale; };
  scale = std::clamp(scale, -kFurthest / 2, kFurthest / 2);
  if (index.isExact()) {
    const int64_t first = pointer.offset + scaled(signExtend(index.bits, indexBits));
    return spread(ir::objectOf(base), pointer, first, spanOf(pointer), pointer.stride);
  }
  const int64_t from = scaled(bounds.lo), to = scaled(bounds.hi);
  return spread(ir::objectOf(base), pointer, pointer.offset + std::min(from, to),
                spanOf(pointer) + std::abs(to - from), std::gcd(int64_t{pointer.stride}, scale));
}

Lane confinePointer(const Lane& lane, uint64_t bytes) {
  if (!isPointer(lane)) return lane;
  Pointer pointer = ir::pointerOf(lane);
  const int64_t end = pointer.offset + spanOf(pointer) + static_cast<int64_t>(bytes);
  pointer.begin = std::max(pointer.begin, pointer.offset);
  pointer.end = static_cast<int32_t>(std::min<int64_t>(pointer.end, end));
  return ir::pointerLane(ir::objectOf(lane), pointer);
}

Lane addressBinary(IntOp op, unsigned bits, const Lane& a, const Lane& b, uint64_t alignment) {
  if (a.isVoid() || b.isVoid()) return a.isVoid() ? a : b;
  if (isPointer(a) && isPointer(b)) {
    if (op != IntOp::Sub || ir::objectOf(a) != ir::objectOf(b)) return Lane::unknown(Cause::Address);
    const Lane distance = intBinary(IntOp::Sub, 64, offsetOf(a), offsetOf(b));
    return bits == 64 ? distance : truncate(64, bits, distance);
  }
  if (op == IntOp::Add) return isPointer(a) ? offsetPointer(a, b, bits, 1) : offsetPointer(b, a, bits, 1);
  if (op == IntOp::Sub && isPointer(a)) return offsetPointer(a, b, bits, -1);
  if (op == IntOp::And && isPointer(b)) return addressBinary(op, bits, b, a, alignment);
  if (isSinglePointer(a) && b.isExact()) {
    // The bits of an address below its object's alignment are known.
    const auto offset = static_cast<uint64_t>(ir::pointerOf(a).offset);
    const uint64_t cleared = ~b.bits & maskOf(bits);
    if (op == IntOp::And && b.bits < alignment) return Lane::exact(offset & b.bits);
    if (op == IntOp::And && cleared < alignment)
      return offsetPointer(a, Lane::exact(offset & cleared), 64, -1);
    if (op == IntOp::URem && std::has_single_bit(b.bits) && b.bits <= alignment)
      return Lane::exact(offset % b.bits);
  }
  return Lane::unknown(Cause::Address);
}

Lane addressCompare(IntPredicate predicate, const Lane& a, const Lane& b) {
  if (a.isVoid() || b.isVoid()) return a.isVoid() ? a : b;
  const bool bothPointers = isPointer(a) && isPointer(b);
  if (bothPointers && ir::objectOf(a) == ir::objectOf(b))
    return intCompare(predicate, 64, offsetOf(a), offsetOf(b));
  const auto isNull = [](const Lane& lane) { return lane.isExact() && lane.bits == 0; };
  const bool equality = predicate == IntPredicate::Eq || predicate == IntPredicate::Ne;
  if (equality && (bothPointers || isNull(a) || isNull(b))) return Lane::exact(predicate == IntPredicate::Ne);
  return Lane::unknown(Cause::Address);
}

Lane joinValues(Scalar type, const Lane& a, const Lane& b) {
  if (a == b) return a;
  if (!isPointer(a) || !isPointer(b)) return join(type, a, b);
  const Pointer x = ir::pointerOf(a), y = ir::pointerOf(b);
  if (ir::objectOf(a) != ir::objectOf(b) || x.life != y.life || x.offset == Pointer::kWild ||
      y.offset == Pointer::kWild)
    return Lane::unknown(Cause::WideSet);
  Pointer both = x;
  if (x.restrictScope != y.restrictScope) both.restrictScope = Pointer::kEitherScope;
  both.begin = std::min(x.begin, y.begin);
  both.end = std::max(x.end, y.end);
  const int64_t first = std::min(x.offset, y.offset);
  const int64_t last = std::max(x.offset + spanOf(x), y.offset + spanOf(y));
  const int64_t stride = std::gcd(int64_t{std::gcd(x.stride, y.stride)}, int64_t{x.offset} - y.offset);
  return spread(ir::objectOf(a), both, first, last - first, stride);
}

}  // namespace clv::machine
