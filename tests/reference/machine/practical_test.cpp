// Where the specification gives no bound there is a practical one, which can be waived.
#include <cmath>

#include "tests/reference/machine/harness.h"

namespace clv::machine {
namespace {

const std::string kFast = "-cl-fast-relaxed-math";
const std::string kPrelude =
    "typedef struct { float x, y; } V; V scale(V v, float s) { v.x *= s; v.y *= s; return v; }";

struct Example {
  std::string value;  // of `x`, which is 1.5
  double exact;
  std::vector<std::string> options;
};

KernelRun runOf(const Example& example, Waivers waivers = {}) {
  return KernelRun("float x = fin[1]; V v = {x, x}; fout[0] = " + example.value + ";", {}, kPrelude,
                   example.options, waivers);
}

TEST(PracticalBounds, HoldTheExactValueAndNoneThatIsOnePercentOff) {
  const Example examples[]{{"0.3f * x + 0.7f", 1.15, {kFast}},
                           {"(fout[1] = x * 0.1f, fout[1] * 3.3f)", 0.495, {kFast}},
                           {"scale(scale(v, 0.1f), 3.3f).y", 0.495, {kFast}},
                           {"(float)(double)(x * 0.1f) * 3.3f", 0.495, {kFast}},
                           {"x * 1.03", 1.545, {kFast}},
                           {"-(x * 0.1f) / (x + 0.2f)", -0.15 / 1.7, {kFast}},
                           {"x * 0.1f > 0.14f ? 2 : 3", 2, {kFast}},
                           {"(int)(x * 3.3f)", 4, {kFast}},
                           {"fma(x, 0.1f, 0.3f) + mad(x, 0.7f, 0.1f)", 1.6, {kFast}},
                           {"dot((float2)(x, 0.1f), (float2)(0.3f, x)) + 0.1f", 0.7, {kFast}},
                           {"exp(x)", std::exp(1.5), {kFast}},
                           {"pow(x, 2.2f)", std::pow(1.5, 2.2), {kFast}},
                           {"sin(x * 10)", std::sin(15), {kFast, "-cl-std=CL3.0"}},
                           {"log((double)x)", std::log(1.5), {kFast}},
                           {"native_exp(x)", std::exp(1.5)},
                           {"native_divide(x, 7)", 1.5 / 7},
                           {"native_powr(x, 2.2f)", std::pow(1.5, 2.2)},
                           {"native_cos(x * 4)", std::cos(6)},
                           {"lgamma(x + 3)", std::lgamma(4.5)},
                           {"lgamma(-(double)x)", std::lgamma(-1.5)},
                           {"mad((double)x, 0.1, 0.3)", 0.45},
                           {"(double)x * 0.1 + 0.3", 0.45, {"-cl-mad-enable"}},
                           {"mix((double)x, 2.0, 0.3)", 1.65},
                           {"smoothstep(1.0, 2.0, (double)x)", 0.5}};
  for (const Example& example : examples) {
    SCOPED_TRACE(example.value);
    KernelRun run = runOf(example);
    EXPECT_TRUE(run.execution.usesPracticalBounds);
    EXPECT_TRUE(run.allowsFloat(0, static_cast<float>(example.exact)));
    const auto wrong = static_cast<float>(example.exact * 1.01);
    EXPECT_FALSE(run.allowsFloat(0, wrong));
    KernelRun waived = runOf(example, Waivers::of(Contested::PracticalBound));
    EXPECT_TRUE(waived.allowsFloat(0, wrong) && !waived.execution.usesPracticalBounds);
  }
}

TEST(PracticalBounds, AllowForRegroupingThroughASignBit) {
  KernelRun run = runOf({"as_float(as_uint(x + 0x1p26f) ^ 0x80000000) + 0x1p26f", -1.5, {kFast}});
  EXPECT_TRUE(run.allowsFloat(0, 0));
  EXPECT_TRUE(run.allowsFloat(0, -1.5F));
  EXPECT_FALSE(run.allowsFloat(0, -1000));
}

TEST(PracticalBounds, NeverReplaceOneThatBinds) {
  const Example examples[]{{"x * 0.1f", 1.5F * 0.1F, {kFast}},
                           {"x * 3 + 0.25f - x", 3.25, {kFast}},
                           {"exp(x)", std::exp(1.5), {kFast, "-cl-std=CL3.0"}},
                           {"x / 7", 1.5 / 7, {kFast, "-cl-std=CL3.0"}},
                           {"mad(x, 0.1f, 0.3f)", 0.45F}};
  for (const Example& example : examples) {
    KernelRun run = runOf(example);
    EXPECT_FALSE(run.execution.usesPracticalBounds) << example.value;
    EXPECT_FALSE(run.allowsFloat(0, static_cast<float>(example.exact * (1 + 1e-5)))) << example.value;
  }
}

TEST(PracticalBounds, OfABuiltinAreTheTablesInItsOwnUlpsOrThoseOfItsNativeForm) {
  EXPECT_FALSE(runOf({"erf(x)", 0, {kFast}}).allowsFloat(0, static_cast<float>(std::erf(1.5) * (1 + 4e-6))));
  EXPECT_TRUE(runOf({"exp(x)", 0, {kFast}}).allowsFloat(0, static_cast<float>(std::exp(1.5) * (1 + 4e-4))));
  KernelRun wide = runOf({"exp((double)x) > 4.48168907034", 0, {kFast}});
  EXPECT_TRUE(wide.allowsFloat(0, 0));
  EXPECT_FALSE(wide.allowsFloat(0, 1));
}

TEST(PracticalBounds, WhenWaivedLeaveWhatALoopDoesNotTouch) {
  KernelRun run("out[0] = 7; float s = 0; for (float t = 0.05f; t < 1; t += 0.1f) s += fin[1]; fout[0] = s;",
                {}, "", {kFast}, Waivers::all());
  EXPECT_EQ(run.exactInt(0), 7);
  EXPECT_TRUE(run.execution.mayNotEnd);
  EXPECT_TRUE(run.allowsFloat(0, 1e9F));
}

TEST(PracticalBounds, EndWithTheirDomain) {
  for (const char* value : {"native_sin(x * 1e9f)", "native_log(-x)", "native_divide(x, 1e38f)"})
    EXPECT_EQ(runOf({value}).fout(0).kind, Kind::Unknown) << value;
}

}  // namespace
}  // namespace clv::machine
