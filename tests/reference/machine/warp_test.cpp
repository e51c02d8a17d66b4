// KernelRun holds every launch in warps to the interpreter's result. These are the ones that try a warp most.
#include "tests/reference/machine/harness.h"

namespace clv::machine {
namespace {

constexpr Shape kTwoGroups{32, 16};

void expectInWarps(const std::string& body, const std::string& prelude = "") {
  const KernelRun run(body, kTwoGroups, prelude);
  EXPECT_EQ(run.outcome(), "defined") << body;
  EXPECT_GT(run.stepsInWarps, 0U) << body;
}

TEST(Warps, MembersThatLeaveALoopKeepWhatTheyHad) {
  expectInWarps(
      "int a = 1, b = 2; for (int i = 0; i < g; ++i) { int t = a; a = b; b = t + i; } out[g] = a * 100 + b;");
  expectInWarps(
      "float s = 0; for (int i = 0;; ++i) { s += fin[i] * 0.3f; if (i == g % 5) break; } fout[g] = s;");
  expectInWarps(
      "global const int* p = in; for (int i = 0; i < g % 3; ++i) p = i ? (global int*)fin : p + g; out[g] = "
      "*p;");
}

TEST(Warps, SwitchesCallsAndEarlyReturns) {
  expectInWarps(
      "if (g == 3) return; switch (g % 4) { case 0: out[g] = f(g).y; case 1: out[g] += 2; break; default: "
      "out[g] = f(l).x; }",
      "int2 f(int x) { int t[3] = {x, 2, 3}; if (x > 9) return t[x % 3]; return (int2)(x, -x); }");
}

TEST(Warps, PassBarriersTogether) {
  expectInWarps(
      "local int t[16]; t[l] = in[g]; for (int s = 8; s > 0; s /= 2) {"
      "barrier(CLK_LOCAL_MEM_FENCE); if (l < s) t[l] += t[l + s]; } if (l == 0) out[g] = t[0];");
}

TEST(Warps, DissolveInsideACallAtAnUndecidedBranchOrAnAtomic) {
  expectInWarps(
      "int a = g * 3; if (g & 1) a += f(fin[1], g); out[g] = a;",
      "int f(float x, int g) { if (g < 9) return 7; if (x * 4.0f / 3.0f < 2) return 1; return 2; }");
  expectInWarps(
      "int a = in[g] * 3; if (a & 4) atomic_add(out, a); barrier(CLK_GLOBAL_MEM_FENCE); fout[g] = a;");
}

TEST(Warps, SpanSmallGroupsAndStillNameThem) {
  EXPECT_GT(KernelRun("out[g] = get_group_id(0) * 10 + l;", {33, 3}).stepsInWarps, 0U);
  const KernelRun racing("out[g / 4] = g / 2;", {32, 2});
  EXPECT_NE(racing.execution.finding->message.find("another work-group"), std::string::npos);
}

TEST(Warps, MissNothingThatIsUndefined) {
  for (const auto& [problem, body] : std::vector<std::pair<std::string, std::string>>{
           {"data race", "out[g] = 1; out[32 + g] = out[g ^ 1];"},
           {"data race", "out[g / 2] = 1; out[g / 2] = 2;"},
           {"out of bounds", "out[g] = in[g == 21 ? 1024 : g];"},
           {"out of bounds", "out[g] = in[(int)g - (g == 21 ? 22 : 0)];"},
           {"misaligned access", "out[g] = *(global const int*)((global const char*)in + (g == 21));"},
           {"signed overflow", "out[g] = in[g] + (INT_MAX - 30);"},
           {"type-based aliasing", "out[g] = 1; if (g == 21) fout[g] = *(global float*)&out[g];"},
           {"divergent barrier",
            "for (int i = 0;; ++i) { if (i < (g == 21)) continue; barrier(CLK_LOCAL_MEM_FENCE); if (i > 1) "
            "break; }"}})
    EXPECT_EQ(KernelRun(body, kTwoGroups).outcome(), problem) << body;
}

TEST(Warps, ABufferThatIsWrittenAgainstItsHintIsStillWatched) {
  EXPECT_EQ(KernelRun("out[g] = in[0]; if (g == 31) *(global int*)in = 1;", kTwoGroups).outcome(),
            "data race");
  EXPECT_EQ(KernelRun("((global int*)in)[g] += 1;", kTwoGroups).outcome(), "defined");
}

}  // namespace
}  // namespace clv::machine
