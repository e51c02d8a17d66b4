#include "reference/machine/column_operations.h"

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "reference/machine/shortcut_operations.h"

namespace clv::machine {
namespace {

using LanePairs = Pairs<LaneRow>;

// One lane of an instruction.
struct LaneStep {
  const ShortStep& step;
  ir::Operand result;
  const Column &a, &b;
  Columns& columns;
};

struct BitRows {
  const uint64_t *a, *b;
  uint64_t* results;
  size_t first, end;
};

// With constants for the operation and the width, the loop has no choice left to make.
template <Shortcut kShortcut, unsigned kOperandBits>
[[gnu::always_inline]] inline bool computeRun(uint64_t mask, const BitRows& rows) {
  const ShortStep step{.operandBits = kOperandBits, .mask = mask};
  const uint64_t *a = rows.a, *b = rows.b;
  uint64_t* results = rows.results;
  const size_t first = rows.first, end = rows.end;
  uint64_t failures = 0;
  for (size_t i = first; i < end; ++i)
    failures |= computeBits(kShortcut, step, a[i], b[i], results[i]) ? 0 : 1;
  return failures == 0;
}

template <unsigned kOperandBits, size_t... kShortcuts>
[[gnu::always_inline]] inline bool computeRun(const ShortStep& step, const BitRows& rows,
                                              std::index_sequence<kShortcuts...> /*all*/) {
  return ((step.forEachLane == Shortcut{kShortcuts} &&
           computeRun<Shortcut{kShortcuts}, kOperandBits>(step.mask, rows)) ||
          ...);
}

CLVERDICT_SIMD bool computeRunOfWords(const ShortStep& step, const BitRows& rows) {
  constexpr std::make_index_sequence<static_cast<size_t>(Shortcut::SignExtend) + 1> kAll;
  return step.operandBits == 32 ? computeRun<32>(step, rows, kAll) : computeRun<64>(step, rows, kAll);
}

CLVERDICT_SIMD bool offsetRun(uint32_t scale, const BitRows& rows) {
  const uint64_t *bases = rows.a, *indices = rows.b;
  uint64_t *results = rows.results, failures = 0;
  const size_t end = rows.end;
  for (size_t i = rows.first; i < end; ++i) {
    uint64_t offset = ir::offsetIn(bases[i]);
    failures |= moveOffset(indices[i], scale, offset) ? 0 : 1;
    results[i] = ir::withOffset(bases[i], offset);
  }
  return failures == 0;
}

// `compute` takes BitRows, for each run of members that has no gap.
template <typename Compute>
bool computeRuns(const LaneStep& lane, const Lane& common, const Compute& compute) {
  Columns& columns = lane.columns;
  const Members members = columns.members();
  const uint64_t *a = columns.bitsOf(lane.a, 0), *b = columns.bitsOf(lane.b, 1);
  bool isDone = true;
  columns.setBits(lane.result, common, [&](uint64_t* results) {
    for (size_t first = 0, end = 0; first < members.size(); first = end) {
      for (end = columns.isDense() ? members.size() : first + 1;
           end < members.size() && members[end] == members[end - 1] + 1;)
        ++end;
      isDone &= compute(BitRows{a, b, results, members[first], members[end - 1] + size_t{1}});
    }
  });
  return isDone;
}

bool computeIntegers(const LaneStep& lane) {
  const ShortStep& step = lane.step;
  if (!lane.a.isPlain() || !lane.b.isPlain()) return false;
  if (lane.a.isUniform() && lane.b.isUniform()) {
    uint64_t bits = 0;
    if (!computeBits(step.forEachLane, step, lane.a.common.bits, lane.b.common.bits, bits)) return false;
    lane.columns.setUniform(lane.result, Lane::exact(bits));
    return true;
  }
  return computeRuns(lane, Lane::exact(0), [&](const BitRows& rows) {
    if (step.operandBits >= 32 && rows.end - rows.first > 1) return computeRunOfWords(step, rows);
    bool isDone = true;
    for (size_t i = rows.first; i < rows.end; ++i)
      isDone &= computeBits(step.forEachLane, step, rows.a[i], rows.b[i], rows.results[i]);
    return isDone;
  });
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

bool computeFloats(const LaneStep& lane, const FloatMode& mode) {
  const ir::Instruction& instruction = *lane.step.instruction;
  const auto compute = [&](const auto& pairs) {
    return floatBinaryOfEach(static_cast<FloatOp>(instruction.variant), formatOf(instruction.type.scalar),
                             mode, pairs, contractionOf(instruction));
  };
  const auto isBare = [](const Column& column) {
    return column.hasCommon() && column.common == Lane::exact(column.common.bits);
  };
  if (!isBare(lane.a) || !isBare(lane.b) || &lane.a == &lane.b || (lane.a.isUniform() && lane.b.isUniform()))
    return computeRow(lane, compute);
  Columns& columns = lane.columns;
  const ExactRow a{columns.bitsOf(lane.a, 0)}, b{columns.bitsOf(lane.b, 1)};
  bool isDone = false;
  columns.setRow(lane.result, [&](Lane* results) {
    isDone = compute(Pairs<ExactRow>{columns.members(), a, b, results});
  });
  return isDone;
}

bool offsetColumn(const LaneStep& lane) {
  const ir::Pointer common = ir::pointerOf(lane.a.common);
  const bool changesOnlyOffsets = lane.a.hasCommon() && lane.a.common.kind == Kind::Pointer &&
                                  lane.b.isPlain() && lane.step.operandBits == 64 && common.stride == 0 &&
                                  common.alternatives == 0 && reachOf(*lane.step.instruction) == 0;
  if (!changesOnlyOffsets || (lane.a.isUniform() && lane.b.isUniform())) {
    return computeRow(lane, [&](const LanePairs& pairs) {
      return std::ranges::all_of(pairs.indices, [&](unsigned i) {
        return offsetSinglePointer(lane.step, pairs.a[i], pairs.b[i], pairs.results[i]);
      });
    });
  }
  return computeRuns(lane, lane.a.common,
                     [&](const BitRows& rows) { return offsetRun(lane.step.instruction->detail, rows); });
}

bool selectColumn(Columns& columns, ir::Operand result, const Column& condition, const Column& yes,
                  const Column& no) {
  bool isDone = true;
  columns.setLanes(result, [&](unsigned member, Lane& lane) {
    const Lane truth = condition.at(member);
    (truth.bits != 0 ? yes : no).copyTo(lane, member);
    isDone &= truth.isExact() && (isBounded(lane) || lane.kind == Kind::Pointer);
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
    case Shortcut::FloatBinary: return computeFloats(lane, mode);
    case Shortcut::FloatCompare:
      return computeRow(lane, [&](const LanePairs& pairs) {
        const Format format = formatOf(instruction.from.scalar);
        return std::ranges::all_of(pairs.indices, [&](unsigned i) {
          return isBounded(*new (pairs.results + i)
                               Lane(floatCompare(instruction.variant, format, mode, pairs.a[i], pairs.b[i])));
        });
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
