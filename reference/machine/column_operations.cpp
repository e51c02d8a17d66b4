#include "reference/machine/column_operations.h"

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "reference/machine/shortcut_operations.h"

namespace clv::machine {
namespace {

// One lane of an instruction.
struct LaneStep {
  const ShortStep& step;
  ir::Operand result;
  const Column &a, &b;
  Columns& columns;
};

// With constants for the operation and the commonest width, the loop has no choice left to make.
template <Shortcut kShortcut, unsigned kOperandBits>
bool computeColumn(const LaneStep& lane) {
  ShortStep step = lane.step;
  if (kOperandBits != 0) step.operandBits = kOperandBits;
  const BitsOf a(lane.a), b(lane.b);
  bool isDone = true;
  lane.columns.setBits(lane.result, Lane::exact(0), [&](unsigned member) {
    uint64_t bits = 0;
    isDone &= computeBits(kShortcut, step, a[member], b[member], bits);
    return bits;
  });
  return isDone;
}

template <size_t... kIndices>
constexpr auto integerLoops(std::index_sequence<kIndices...> /*shortcuts*/) {
  return std::array{std::array{computeColumn<static_cast<Shortcut>(kIndices), 0>,
                               computeColumn<static_cast<Shortcut>(kIndices), 32>}...};
}

bool computeIntegers(const LaneStep& lane) {
  constexpr auto kLoops =
      integerLoops(std::make_index_sequence<static_cast<size_t>(Shortcut::SignExtend) + 1>());
  if (!lane.a.isPlain() || !lane.b.isPlain()) return false;
  if (!lane.a.isUniform() || !lane.b.isUniform())
    return kLoops[static_cast<size_t>(lane.step.forEachLane)][lane.step.operandBits == 32 ? 1 : 0](lane);
  uint64_t bits = 0;
  if (!computeBits(lane.step.forEachLane, lane.step, lane.a.common.bits, lane.b.common.bits, bits))
    return false;
  lane.columns.setUniform(lane.result, Lane::exact(bits));
  return true;
}

// `compute` takes LanePairs, and is false if it leaves one to the general operation.
template <typename Compute>
bool computeRow(const LaneStep& lane, const Compute& compute) {
  Columns& columns = lane.columns;
  const LaneRow a = columns.rowOf(lane.a, 0);
  // One lane as both operands tells the float operations that they are one value.
  const LaneRow b = &lane.a == &lane.b ? a : columns.rowOf(lane.b, 1);
  bool isDone = false;
  if (lane.a.isUniform() && lane.b.isUniform()) {
    Lane result;
    isDone = compute(LanePairs{std::array<uint16_t, 1>{}, a, b, &result});
    columns.setUniform(lane.result, result);
  } else {
    columns.setRow(lane.result, [&](Lane* results) {
      isDone = compute(LanePairs{columns.members(), a, b, results});
    });
  }
  return isDone;
}

bool needsNothingMore(const Lane& result) { return result.cause == Cause::None && !isOpaque(result); }

bool needNothingMore(const LanePairs& pairs) {
  return std::ranges::all_of(pairs.indices,
                             [results = pairs.results](unsigned i) { return needsNothingMore(results[i]); });
}

bool offsetColumn(const LaneStep& lane) {
  const ir::Pointer common = ir::pointerOf(lane.a.common);
  const bool changesOnlyOffsets = lane.a.hasCommon() && lane.a.common.kind == Kind::Pointer &&
                                  lane.b.isPlain() && common.stride == 0 && common.alternatives == 0 &&
                                  reachOf(*lane.step.instruction) == 0;
  if (!changesOnlyOffsets || (lane.a.isUniform() && lane.b.isUniform())) {
    return computeRow(lane, [&](const LanePairs& pairs) {
      return std::ranges::all_of(pairs.indices, [&](unsigned i) {
        return offsetSinglePointer(lane.step, pairs.a[i], pairs.b[i], pairs.results[i]);
      });
    });
  }
  const ir::Instruction instruction =
      *lane.step.instruction;  // a copy, which no store in the loop can change
  const ShortStep step{.operandBits = lane.step.operandBits, .instruction = &instruction};
  const BitsOf base(lane.a), index(lane.b);
  bool isDone = true;
  lane.columns.setBits(lane.result, lane.a.common, [&](unsigned member) {
    int32_t offset = ir::offsetIn(base[member]);
    isDone &= moveOffset(step, index[member], offset);
    return ir::withOffset(base[member], offset);
  });
  return isDone;
}

bool selectColumn(Columns& columns, ir::Operand result, const Column& condition, const Column& yes,
                  const Column& no) {
  bool isDone = true;
  columns.setLanes(result, [&](unsigned member, Lane& lane) {
    const Lane truth = condition.at(member);
    (truth.bits != 0 ? yes : no).copyTo(lane, member);
    isDone &= truth.isExact() && (needsNothingMore(lane) || lane.kind == Kind::Pointer);
  });
  return isDone;
}

bool takeShortcutInLane(const ShortStep& step, unsigned index, Columns& columns, const FloatMode& mode) {
  const ir::Instruction& instruction = *step.instruction;
  if (step.forEachLane == Shortcut::Select) {
    return selectColumn(columns, step.result + index,
                        columns.in(step.a + (instruction.from.lanes > 1 ? index : 0)),
                        columns.in(step.b + index), columns.in(instruction.c + index));
  }
  const LaneStep lane{step, step.result + index, columns.in(step.a + index), columns.in(step.b + index),
                      columns};
  switch (step.forEachLane) {
    case Shortcut::Move: columns.copy(lane.result, lane.a); return true;
    case Shortcut::Offset: return offsetColumn(lane);
    case Shortcut::FloatBinary:
      return computeRow(lane, [&](const LanePairs& pairs) {
        floatBinaryOfEach(static_cast<FloatOp>(instruction.variant), formatOf(instruction.type.scalar), mode,
                          pairs, contractionOf(instruction));
        return needNothingMore(pairs);
      });
    case Shortcut::FloatCompare:
      return computeRow(lane, [&](const LanePairs& pairs) {
        const Format format = formatOf(instruction.from.scalar);
        for (const unsigned i : pairs.indices)
          new (pairs.results + i)
              Lane(floatCompare(instruction.variant, format, mode, pairs.a[i], pairs.b[i]));
        return needNothingMore(pairs);
      });
    default: return computeIntegers(lane);
  }
}

}  // namespace

bool takeShortcut(const ShortStep& step, Columns& columns, const FloatMode& mode) {
  if (step.forEachLane == Shortcut::None) return false;
  for (unsigned lane = 0; lane < step.instruction->type.lanes; ++lane) {
    if (!takeShortcutInLane(step, lane, columns, mode)) return false;
  }
  return true;
}

}  // namespace clv::machine
