// cl_ext_float_atomics.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "tests/reference/machine/harness.h"

namespace clv::machine {
namespace {

KernelRun onFloatCell(const std::string& body, Shape shape = {}) {
  return KernelRun("global atomic_float* cell = (global atomic_float*)fout; " + body, shape);
}

Lane exactFloat(float value) { return Lane::exact(std::bit_cast<uint32_t>(value)); }

TEST(FloatAtomics, AloneAreCorrectlyRounded) {
  KernelRun run =
      onFloatCell("fout[0] = 1; fout[1] = atomic_fetch_add(cell, 0.1f); atomic_fetch_sub(cell, fin[3]);");
  EXPECT_EQ(run.fout(1), exactFloat(1));
  EXPECT_EQ(run.fout(0), exactFloat(1 + 0.1F - 3.5F));
}

TEST(FloatAtomics, ASumAllowsEveryOrderAndLittleMore) {
  KernelRun run =
      onFloatCell("atomic_fetch_add(cell, g == 0 ? 1000.1f : g == 1 ? -1000.0f : fin[g] * 0.001f);", {4, 2});
  std::array terms{-1000.0F, 2.5F * 0.001F, 3.5F * 0.001F, 1000.1F};
  do {
    EXPECT_TRUE(run.allowsFloat(0, terms[0] + terms[1] + terms[2] + terms[3]));
  } while (std::next_permutation(terms.begin(), terms.end()));
  EXPECT_FALSE(run.allowsFloat(0, 1000.1F - 1000.0F + 3.5F * 0.001F));
  EXPECT_EQ(onFloatCell("atomic_fetch_sub(cell, fin[g]);", {8, 4}).fout(0), exactFloat(-32));
}

TEST(FloatAtomics, ASumStartsAnewInEachGroupsLocalMemory) {
  KernelRun run(
      "local float sum; if (l == 0) sum = 0; barrier(CLK_LOCAL_MEM_FENCE);"
      "atomic_fetch_add((local atomic_float*)&sum, fin[g]); barrier(CLK_LOCAL_MEM_FENCE); fout[g] = sum;",
      {8, 4});
  EXPECT_EQ(run.fout(0), exactFloat(8));
  EXPECT_EQ(run.fout(7), exactFloat(24));
}

TEST(FloatAtomics, ExtremesPassOverQuietNans) {
  EXPECT_EQ(onFloatCell("atomic_fetch_min(cell, -fin[g]);", {8, 4}).fout(0), exactFloat(-7.5));
  EXPECT_EQ(
      onFloatCell("atomic_fetch_max(cell, g == 3 ? as_float(0x7fc00000 + in[0]) : fin[g]);", {4, 4}).fout(0),
      exactFloat(2.5));
  KernelRun signalling = onFloatCell("fout[0] = 2; atomic_fetch_min(cell, as_float(0x7f800001 + in[0]));");
  EXPECT_TRUE(signalling.allowsFloat(0, 2) && signalling.allowsFloat(0, NAN) &&
              !signalling.allowsFloat(0, 1));
  KernelRun zeros = onFloatCell("atomic_fetch_max(cell, -0.0f); atomic_fetch_max(cell + 1, -1.0f);");
  EXPECT_TRUE(zeros.allowsFloat(0, 0.0F) && zeros.allowsFloat(0, -0.0F));
  EXPECT_EQ(zeros.fout(1), exactFloat(0));
}

TEST(FloatAtomics, WhatDependsOnTheOrderIsOpen) {
  EXPECT_EQ(onFloatCell("fout[1 + g] = atomic_fetch_add(cell, 1.0f);", {4, 4}).fout(2).cause,
            Cause::AtomicOrder);
  for (const std::string other : {"atomic_fetch_max(cell, 5.0f);", "atomic_add((global int*)fout, 1);"}) {
    EXPECT_EQ(onFloatCell("if (g == 0) atomic_fetch_add(cell, 1.0f); else " + other, {2, 2}).fout(0).cause,
              Cause::AtomicOrder);
  }
}

TEST(FloatAtomics, RaceWithPlainAccessesAndBeyondTheirScope) {
  const std::string add =
      "atomic_fetch_add_explicit(cell, 1.0f, memory_order_relaxed, memory_scope_work_group);";
  EXPECT_EQ(onFloatCell(add, {2, 2}).outcome(), "defined");
  EXPECT_EQ(onFloatCell(add + "fout[1 + g] = fout[0];", {2, 2}).outcome(), "data race");
  EXPECT_EQ(onFloatCell(add, {4, 2}).outcome(), "data race");
}

}  // namespace
}  // namespace clv::machine
