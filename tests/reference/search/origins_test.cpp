// A stored value is traced back to its work-item, its inputs and the likeliest operation.
#include "tests/reference/search/plans.h"

namespace clv::search {
namespace {

// Of element `index` of the first buffer, whose elements have four bytes.
Origin originOf(const std::string& source, uint64_t index) {
  return planOf(source, 0, {}, TrialPlace{0, 4 * index}).origin.value();
}

const std::string kLaunch = "// clverdict: launch global=4096 local=64\n";

TEST(Origins, ABuiltinIsLikelierThanTheArithmeticAroundIt) {
  const Origin origin =
      originOf(kernel("global float* out, global const float* in, int n",
                      "float p = pown(in[x + 1], n);\nout[x] = p * 2 + in[0];") +
                   kLaunch + "// clverdict: arg in values=1.5,2.5\n// clverdict: arg n values=3\n",
               4000);
  EXPECT_EQ(origin.workItem, std::vector<uint64_t>{4000});
  EXPECT_EQ(origin.line, 3U);
  EXPECT_EQ(origin.operation, "pown(2.5, 3)");
  EXPECT_EQ(origin.operationLine, 2U);
  std::set<std::string> inputs;
  for (const Origin::Input& input : origin.inputs)
    inputs.insert(input.name + (input.place ? "+" + std::to_string(input.place->offset) : "") + "=" +
                  input.value);
  EXPECT_EQ(inputs, (std::set<std::string>{"in+0=1.5", "in+16004=2.5", "n=3"}));
}

TEST(Origins, OfTwoBuiltinsTheOneWithASpecialOperand) {
  const std::string source =
      kernel("global float* out, global const float* in", "out[x] = exp(in[0]) + cos(tanh(in[1]));") +
      kLaunch;
  EXPECT_EQ(originOf(source + "// clverdict: arg in values=1,inf\n", 0).operation, "tanh(inf)");
}

Origin originOfFirst(const std::string& outType, const std::string& body) {
  return originOf(kernel("global " + outType + "* out, global const float* in", body) + kLaunch +
                      "// clverdict: arg in values=2.5\n",
                  0);
}

TEST(Origins, AnApproximatedBuiltinIsLikelierThanAnExactOne) {
  const Origin origin =
      originOfFirst("float", "float p = pown(in[x], 0); out[x] = fmax(fabs(p), floor(p / 4));");
  EXPECT_EQ(origin.operation, "pown(2.5, 0)");
  EXPECT_EQ(origin.builtin, "pown");
}

TEST(Origins, AValueIsFollowedIntoTheConditionThatChoseIt) {
  const Origin origin = originOfFirst("int", "if (pown(in[x], 0) == 1) out[x] = 7; else out[x] = x * 9;");
  EXPECT_EQ(origin.operation, "pown(2.5, 0)");
}

TEST(Origins, AValueIsFollowedThroughAnotherWorkItem) {
  const Origin origin = originOf(kernel("global int* out, global const int* in",
                                        "local int t[64]; t[x % 64] = in[x] / -3;\n"
                                        "barrier(CLK_LOCAL_MEM_FENCE); out[x] = t[63 - x % 64];") +
                                     kLaunch + "// clverdict: arg in values=-7\n",
                                 64);
  EXPECT_EQ(origin.operation, "-7 / -3");
  EXPECT_EQ(origin.inputs.at(0).place->offset, 4U * 127);
}

TEST(Origins, InASequenceTheLastStepThatStoresThere) {
  const Origin origin = originOf(
      "kernel void first(global int* a) { a[get_global_id(0)] = 5; }\n"
      "kernel void second(global int* a) { a[2 * get_global_id(0)] *= 3; }\n"
      "// clverdict: sequence k\n// clverdict: buffer a count=8\n"
      "// clverdict: step first global=8 local=1\n// clverdict: step second global=4 local=1\n",
      6);
  EXPECT_EQ(origin.kernel, "second");
  EXPECT_EQ(origin.workItem, std::vector<uint64_t>{3});
  EXPECT_EQ(origin.operation, "5 * 3");
}

TEST(Origins, APlaceThatNobodyWritesHasNone) {
  EXPECT_FALSE(
      planOf(kernel("global int* out", "out[2 * x] = x * 3;") + kLaunch, 0, {}, TrialPlace{0, 4}).origin);
}

}  // namespace
}  // namespace clv::search
