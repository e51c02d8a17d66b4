// cl_intel_subgroups, in OpenCL C 1.2.
#include <gtest/gtest.h>

#include "tests/reference/machine/harness.h"

namespace clv::machine {
namespace {

// Two sub-groups of four.
KernelRun inSubGroups(const std::string& body, uint64_t workItems = 8) {
  return KernelRun("uint s = get_sub_group_id(); " + body, {workItems, workItems, 4}, "", {"-cl-std=CL1.2"});
}

std::vector<int64_t> firstInts(KernelRun run, uint64_t count = 8) {
  std::vector<int64_t> ints(count);
  for (uint64_t i = 0; i < count; ++i) ints[i] = run.exactInt(i);
  return ints;
}
using Ints = std::vector<int64_t>;

TEST(IntelSubGroups, ShufflesReachIntoTheSecondSource) {
  EXPECT_EQ(firstInts(inSubGroups("out[g] = intel_sub_group_shuffle((int2)(0, in[g]), 3 - l % 4).y;")),
            (Ints{3, 2, 1, 0, 7, 6, 5, 4}));
  EXPECT_EQ(firstInts(inSubGroups("out[g] = intel_sub_group_shuffle_xor((char)in[g], 1);")),
            (Ints{1, 0, 3, 2, 5, 4, 7, 6}));
  EXPECT_EQ(firstInts(inSubGroups("out[g] = intel_sub_group_shuffle_down(in[g], in[g + 10], 3);")),
            (Ints{3, 10, 11, 12, 7, 14, 15, 16}));
  EXPECT_EQ(firstInts(inSubGroups("out[g] = intel_sub_group_shuffle_up(in[g + 10], in[g], 1);")),
            (Ints{13, 0, 1, 2, 17, 4, 5, 6}));
}

TEST(IntelSubGroups, AShuffleFromNobodyHasNoValue) {
  KernelRun down = inSubGroups("out[g] = intel_sub_group_shuffle_down(in[g], in[g], 5);", 6);
  EXPECT_EQ(down.exactInt(2), 3);
  EXPECT_TRUE(down.out(3).isVoid());
  EXPECT_EQ(down.exactInt(4), 5);
  EXPECT_TRUE(down.out(5).isVoid());
  EXPECT_TRUE(inSubGroups("out[g] = intel_sub_group_shuffle_up(in[g], in[g], 5);").out(0).isVoid());
  EXPECT_TRUE(inSubGroups("if (l != 1) out[g] = intel_sub_group_shuffle(in[g], 1);").out(0).isVoid());
}

TEST(IntelSubGroups, HaveTheCollectivesAndTheirNarrowForms) {
  EXPECT_EQ(firstInts(inSubGroups("out[g] = sub_group_scan_inclusive_add(in[g]);")),
            (Ints{0, 1, 3, 6, 4, 9, 15, 22}));
  EXPECT_EQ(inSubGroups("out[g] = intel_sub_group_reduce_add((uchar)(100 + g));").exactInt(0), 406 % 256);
  EXPECT_EQ(inSubGroups("out[g] = intel_sub_group_scan_exclusive_max((short)g);").exactInt(4), -32768);
  EXPECT_NE(inSubGroups("out[g] = intel_sub_group_broadcast((short)g, l % 4);").outcome(), "defined");
}

TEST(IntelSubGroups, BlocksAreStridedByTheSubGroupSize) {
  EXPECT_EQ(firstInts(inSubGroups("out[g] = intel_sub_group_block_read4((global uint*)in + 1 + 20 * s).z;")),
            (Ints{9, 10, 11, 12, 29, 30, 31, 32}));
  EXPECT_EQ(firstInts(inSubGroups("out[g] = intel_sub_group_block_read_us2((global ushort*)(in + 5)).y;"), 4),
            (Ints{7, 0, 8, 0}));
  EXPECT_EQ(firstInts(inSubGroups("intel_sub_group_block_write2((global uint*)out, (uint2)(l, 10 + l));", 4)),
            (Ints{0, 1, 2, 3, 10, 11, 12, 13}));
  EXPECT_EQ(inSubGroups("intel_sub_group_block_write_uc((global uchar*)out + 16 * s, l);").exactInt(4),
            0x07060504);
}

TEST(IntelSubGroups, ABlockNeedsAWholeSubGroupAndOneAlignedPointer) {
  const auto problemOf = [](const std::string& body, uint64_t workItems = 8) {
    const KernelRun run = inSubGroups("global uint* p = (global uint*)out; " + body, workItems);
    return run.execution.finding ? std::optional(run.execution.finding->problem) : std::nullopt;
  };
  EXPECT_EQ(problemOf("fout[g] = intel_sub_group_block_read(p + s);"), std::nullopt);
  EXPECT_EQ(problemOf("fout[g] = intel_sub_group_block_read(p + l);"), Problem::UndefinedOperation);
  EXPECT_EQ(problemOf("fout[g] = intel_sub_group_block_read(p);", 6), Problem::UndefinedOperation);
  EXPECT_EQ(problemOf("if (l != 2) fout[g] = intel_sub_group_block_read(p);"), Problem::Divergence);
  EXPECT_EQ(problemOf("fout[g] = intel_sub_group_block_read_uc((global uchar*)p + 2);"), Problem::Misaligned);
  EXPECT_EQ(problemOf("intel_sub_group_block_write(p + 2 + 4 * s, l);"), Problem::Misaligned);
  EXPECT_EQ(problemOf("fout[g] = intel_sub_group_block_read2(p + 1018).x;"), Problem::OutOfBounds);
  EXPECT_EQ(problemOf("intel_sub_group_block_write(p, l);"), Problem::Race);
}

}  // namespace
}  // namespace clv::machine
