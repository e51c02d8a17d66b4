// What the machine computes for defined kernels.
#include <random>

#include "reference/machine/storage.h"
#include "tests/reference/machine/harness.h"

namespace clv::machine {
namespace {

TEST(Machine, RunsLoopsCallsAndSwitches) {
  KernelRun run("int s = 0; for (int i = 0; i < in[5]; ++i) s += f(i); out[0] = s;", {},
                "int f(int i) { switch (i) { case 0: return 100; case 3: return 20; default: return i; } }");
  EXPECT_EQ(run.exactInt(0), 100 + 1 + 2 + 20 + 4);
}

TEST(Machine, LetsADeviceCastAPointerToAnotherSpace) {
  KernelRun run("int own = 7; int* p = &own; out[0] = *to_private(p); out[1] = to_global(p) != 0;");
  EXPECT_EQ(run.exactInt(0), 7);
  EXPECT_TRUE(run.allowsInt(1, 0) && run.allowsInt(1, 1));
}

TEST(Machine, SwapsLoopVariablesAllAtOnce) {
  KernelRun run(
      "int a = 1, b = 2; for (int i = 0; i < 3; ++i) { int t = a; a = b; b = t; } out[0] = a * 10 + b;");
  EXPECT_EQ(run.exactInt(0), 21);
}

TEST(Machine, KeepsPointersAndSetsThroughStructCopies) {
  KernelRun run("S a = {fin[1] / 3.0f, in + 7, 5}, b = a; out[0] = *b.p + b.c; fout[0] = b.f;", {},
                "typedef struct { float f; global const int* p; char c; } S;");
  EXPECT_EQ(run.exactInt(0), 12);
  EXPECT_TRUE(run.allowsFloat(0, 0.5F));
  EXPECT_TRUE(run.allowsFloat(0, 0.50000006F));
  EXPECT_FALSE(run.allowsFloat(0, 0.500001F));
}

TEST(Machine, AProductMayFuseWithALaterSumThroughMemory) {
  KernelRun run("float x = fin[0] + 0x1p-13f, p[1]; p[in[0]] = x * x; fout[0] = p[0] - 0.25f;");
  EXPECT_TRUE(run.allowsFloat(0, 0x1p-13F));
  EXPECT_TRUE(run.allowsFloat(0, 0x1p-13F + 0x1p-26F));
}

TEST(Machine, ReducesAGroupThroughBarriers) {
  KernelRun run(
      "local int t[8]; t[l] = in[g];"
      "for (int s = 4; s > 0; s /= 2) { barrier(CLK_LOCAL_MEM_FENCE); if (l < s) t[l] += t[l + s]; }"
      "if (l == 0) out[get_group_id(0)] = t[0];",
      {16, 8});
  EXPECT_EQ(run.exactInt(0), 28);
  EXPECT_EQ(run.exactInt(1), 92);
  EXPECT_EQ(run.execution.activeWorkItems, 16U);
}

TEST(Machine, SubtractsPointersButDoesNotKnowAddresses) {
  KernelRun run("out[0] = (in + 9) - (in + 2); out[1] = (size_t)(in + 1) & 15; out[2] = (size_t)in;");
  EXPECT_EQ(run.exactInt(0), 7);
  EXPECT_EQ(run.exactInt(1), 4);
  EXPECT_EQ(run.out(2).kind, Kind::Unknown);
}

TEST(UndecidedBranch, JoinsRegistersAndMemory) {
  KernelRun run(kUndecided +
                "int r; if (u == 2) { r = 10; out[1] = 3; out[2] = 7; } else { r = 12; out[2] = 7; }"
                "out[0] = r; out[3] = 9;");
  EXPECT_TRUE(run.allowsInt(0, 10) && run.allowsInt(0, 12));
  EXPECT_FALSE(run.allowsInt(0, 13));
  EXPECT_TRUE(run.allowsInt(1, 0) && run.allowsInt(1, 3));
  EXPECT_EQ(run.exactInt(2), 7);
  EXPECT_EQ(run.exactInt(3), 9);
}

TEST(UndecidedBranch, TheSecondSideDoesNotSeeTheFirst) {
  KernelRun run(kUndecided + "if (u == 2) out[0] = 5; else out[1] = out[0];");
  EXPECT_EQ(run.exactInt(1), 0);
}

TEST(UndecidedBranch, CoversEveryTripCountAndCase) {
  KernelRun run(kUndecided +
                "int s = 0; for (int i = 0; i < u; ++i) { int a[2] = {i, 5}; s += a[in[1]]; } out[0] = s;"
                "switch (u) { case 0: out[1] = 100; break; case 1: out[1] = 1; break;"
                "case 2: out[1] = 2; break; default: out[1] = 200; }");
  EXPECT_TRUE(run.allowsInt(0, 5) && run.allowsInt(0, 10));
  EXPECT_FALSE(run.allowsInt(0, 15));
  EXPECT_TRUE(run.allowsInt(1, 1) && run.allowsInt(1, 2));
  EXPECT_FALSE(run.allowsInt(1, 100));
}

TEST(UndecidedBranch, IsUndefinedIfEitherSideIs) {
  EXPECT_EQ(KernelRun(kUndecided + "if (u == 1) out[-1] = 0;").outcome(), "out of bounds");
  EXPECT_EQ(KernelRun(kUndecided + "if (u == 1) barrier(CLK_LOCAL_MEM_FENCE);").outcome(), "undecided");
}

TEST(UndecidedIndex, LoadsAndStoresEveryCandidate) {
  KernelRun run(kUndecided + "out[0] = in[10 + u]; out[4 + u] = 8;");
  EXPECT_TRUE(run.allowsInt(0, 11) && run.allowsInt(0, 12));
  EXPECT_FALSE(run.allowsInt(0, 13));
  EXPECT_TRUE(run.allowsInt(5, 0) && run.allowsInt(5, 8) && run.allowsInt(6, 0) && run.allowsInt(6, 8));
  EXPECT_EQ(run.exactInt(7), 0);
}

TEST(Atomics, CommutingUpdatesKeepTheirTotalButNotTheirOrder) {
  KernelRun run("out[2 + g] = atomic_add(out, in[g]); atomic_max(out + 1, in[g]);", {8, 4});
  EXPECT_EQ(run.exactInt(0), 28);
  EXPECT_EQ(run.exactInt(1), 7);
  EXPECT_TRUE(run.allowsInt(2, 28)) << "the first work-item may come last";
}

TEST(Atomics, AnyExchangeMayWinAndMixedUpdatesDoNotCommute) {
  KernelRun run(
      "atomic_xchg(out, in[g] + 1); if (g == 0) atomic_add(out + 1, 5); else atomic_max(out + 1, 3);",
      {4, 4});
  for (int winner = 1; winner <= 4; ++winner) EXPECT_TRUE(run.allowsInt(0, winner));
  EXPECT_FALSE(run.allowsInt(0, 5));
  EXPECT_TRUE(run.allowsInt(1, 5) && run.allowsInt(1, 8));
}

TEST(Atomics, ABarrierDoesNotOrderThemWithAnotherGroup) {
  const std::string resetThenCount =
      "if (g == 0) atomic_xchg(out, 0); barrier(CLK_GLOBAL_MEM_FENCE); atomic_inc(out);";
  EXPECT_EQ(KernelRun(resetThenCount, {4, 4}).exactInt(0), 4);
  EXPECT_TRUE(KernelRun(resetThenCount, {8, 4}).allowsInt(0, 4));
}

TEST(Machine, ACopyOfAStructLeavesItsPaddingFree) {
  KernelRun run("S s = {1, 2, (int3)(3)}; *(global S*)out = s;", {},
                "typedef struct { char c; int i; int3 v; } S;");
  EXPECT_EQ(run.exactInt(1), 2);
  EXPECT_EQ(run.exactInt(6), 3);
  for (int word : {0, 2, 3, 7}) EXPECT_TRUE(run.allowsInt(word, 0x7701)) << word;
}

TEST(Machine, AnInitialiserDoesNotClearPadding) {
  for (const char* body : {"S s = {g, 2}; out[0] = ((char*)&s)[1];", "S s = {1, 2}; out[0] = ((char*)&s)[1];",
                           "U u = {g}; out[0] = u.i >> 8;", "U u = {1}; out[0] = u.i >> 8;"}) {
    KernelRun run(body, {}, "typedef struct { char c; int i; } S; typedef union { char c; int i; } U;");
    EXPECT_TRUE(run.outcome() != "defined" || run.allowsInt(0, 0x77)) << body;
  }
}

TEST(UndecidedBranch, CountsARoundOfALoopOnce) {
  const KernelRun run(kUndecided +
                          "for (int i = 0; i++ < 2;) { barrier(CLK_LOCAL_MEM_FENCE); if (l == 0 && u == 1) "
                          "continue; out[g] = 1; }",
                      {2, 2});
  EXPECT_EQ(run.outcome(), "defined");
}

TEST(Atomics, AreExactWhereTheyDoNotMeet) {
  KernelRun run("atomic_add(out + g, 3); out[8 + g] = atomic_inc(out + g);", {4, 2});
  EXPECT_EQ(run.exactInt(1), 4);
  EXPECT_EQ(run.exactInt(9), 3);
}

TEST(Machine, CopiesAsynchronouslyAndScansSubGroups) {
  KernelRun copy(
      "local int t[4]; event_t e = async_work_group_strided_copy(t, in, 4, 3, 0); wait_group_events(1, &e);"
      "out[g] = t[3 - l];",
      {4, 4});
  EXPECT_EQ(copy.exactInt(0), 9);
  KernelRun scan("out[g] = sub_group_scan_inclusive_add(in[g]) + 100 * get_sub_group_size();", {6, 6, 4});
  EXPECT_EQ(scan.exactInt(3), 406);
  EXPECT_EQ(scan.exactInt(5), 209);
  EXPECT_EQ(KernelRun("out[g] = get_sub_group_id();", {4, 4}).outcome(), "undecided");
}

TEST(Storage, AgreesWithPlainBytesUnderOverlappingAccesses) {
  std::mt19937_64 random(1);
  Storage storage([](uint64_t, std::span<uint8_t> bytes) { std::fill(bytes.begin(), bytes.end(), 0); }, 0);
  std::array<std::optional<uint8_t>, 40> model;
  model.fill(0);
  const uint64_t base = kPageBytes - 20;
  for (int step = 0; step < 20000; ++step) {
    const unsigned bytes = 1U << random() % 4, at = random() % (model.size() - bytes);
    if (random() % 2 == 0) {
      const uint64_t value = random() & maskOf(bytes * 8);
      const bool known = random() % 8 != 0;
      storage.store(base + at, bytes, known ? Lane::exact(value) : Lane::unknown(Cause::Address));
      for (unsigned i = 0; i < bytes; ++i)
        model[at + i] = known ? std::optional<uint8_t>(value >> 8 * i) : std::nullopt;
      continue;
    }
    uint64_t expected = 0;
    bool known = true;
    for (unsigned i = 0; i < bytes; ++i) {
      known = known && model[at + i];
      expected |= uint64_t{model[at + i].value_or(static_cast<uint8_t>(random()))} << 8 * i;
    }
    const Lane lane = storage.load(base + at, bytes);
    ASSERT_EQ(lane.isExact(), known) << step;
    ASSERT_TRUE(allows(lane, unsignedOfBits(bytes * 8), expected)) << step;
  }
}

}  // namespace
}  // namespace clv::machine
