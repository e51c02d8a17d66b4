// Wherever the fast path gives a lane, the general operation must give the same one.
#include <gtest/gtest.h>

#include <optional>

#include "reference/machine/pointers.h"
#include "reference/machine/work_item.h"

namespace clv::machine {
namespace {

std::optional<Lane> byShortcut(ir::Instruction instruction, const Lane& a, const Lane& b) {
  instruction.a = 0;
  instruction.b = 1;
  instruction.result = 2;
  const ir::Function function{.code = {instruction, {.op = ir::Op::Return}}};
  const std::vector<ShortStep> steps = shortStepsOf(function, false);
  const ir::Program program;
  Workspace workspace{.registers = {a, b, {}}};
  if (takeShortcuts(steps.data(), Registers(program, workspace, {}), {}) == steps.data()) return std::nullopt;
  return workspace.registers[2];
}

template <class Check>
void forEachPairOfEdges(const Check& check) {
  for (const Scalar type : {Scalar::Bool, Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64}) {
    const unsigned bits = bitsOf(type);
    const uint64_t sign = signBitOf(bits), mask = maskOf(bits);
    const std::vector<uint64_t> edges{0,     1,        2,    7,        bits - 1, bits,
                                      46341, sign - 1, sign, sign + 1, mask - 1, mask};
    for (const uint64_t a : edges) {
      for (const uint64_t b : edges) check(type, Lane::exact(a & mask), Lane::exact(b & mask));
    }
  }
}

TEST(Shortcuts, IntegerOperationsAgreeAndLeaveWhatIsUndefined) {
  for (auto variant = static_cast<uint8_t>(IntOp::Add); variant <= static_cast<uint8_t>(IntOp::Xor);
       ++variant) {
    const auto op = static_cast<IntOp>(variant);
    for (const uint16_t flags : {uint16_t{0}, ir::kNoSignedWrap}) {
      unsigned taken = 0;
      forEachPairOfEdges([&](Scalar type, const Lane& a, const Lane& b) {
        const ir::Instruction instruction{ir::Op::IntBinary, variant, flags, {type}};
        EXPECT_FALSE(byShortcut(instruction, a, Lane::unknown(Cause::Address)));
        const std::optional<Lane> fast = byShortcut(instruction, a, b);
        if (!fast) return;
        ++taken;
        EXPECT_EQ(*fast, intBinary(op, bitsOf(type), a, b)) << +variant << " " << a.bits << " " << b.bits;
        EXPECT_TRUE(flags == 0 || op > IntOp::Mul ||
                    overflowsSigned(op, bitsOf(type), a, b) == Certainty::Never);
      });
      EXPECT_GT(taken, 100U) << +variant;
    }
  }
}

TEST(Shortcuts, ComparisonsAndResizesAgree) {
  forEachPairOfEdges([](Scalar type, const Lane& a, const Lane& b) {
    const unsigned bits = bitsOf(type);
    for (uint8_t variant = 0; variant <= static_cast<uint8_t>(IntPredicate::SGe); ++variant) {
      EXPECT_EQ(byShortcut({ir::Op::IntCompare, variant, 0, {Scalar::Bool}, {type}}, a, b),
                intCompare(static_cast<IntPredicate>(variant), bits, a, b));
    }
    EXPECT_EQ(byShortcut({ir::Op::Truncate, 0, 0, {Scalar::Bool}, {type}}, a, b), truncate(bits, 1, a));
    EXPECT_EQ(byShortcut({ir::Op::ZeroExtend, 0, 0, {Scalar::U64}, {type}}, a, b), zeroExtend(bits, 64, a));
    EXPECT_EQ(byShortcut({ir::Op::SignExtend, 0, 0, {Scalar::U64}, {type}}, a, b), signExtend(bits, 64, a));
  });
}

TEST(Shortcuts, OffsetsAgree) {
  unsigned taken = 0;
  forEachPairOfEdges([&](Scalar type, const Lane& offset, const Lane& index) {
    const Lane base = ir::pointerLane(
        3, {.offset = static_cast<int32_t>(offset.bits), .begin = -4, .end = 999, .restrictScope = 2});
    for (const uint32_t scale : {0U, 1U, 12U, 1U << 24, 1U << 31}) {
      for (const uint32_t reach : {0U, 16U}) {
        const std::optional<Lane> fast = byShortcut(
            {.op = ir::Op::Offset, .type = {Scalar::U64}, .from = {type}, .c = reach, .detail = scale}, base,
            index);
        if (!fast) continue;
        ++taken;
        const Lane general = offsetPointer(base, index, bitsOf(type), scale);
        EXPECT_EQ(*fast, reach == 0 ? general : confinePointer(general, reach));
      }
    }
  });
  EXPECT_GT(taken, 1000U);
}

}  // namespace
}  // namespace clv::machine
