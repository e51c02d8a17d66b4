// The traits of kernels.
#include "reference/frontend/survey.h"

#include <gmock/gmock.h>

#include "sources.h"

namespace clv::frontend {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using enum Construct;

TraitsByKernel surveyed(const std::string& source) {
  return survey({.source = {"test.cl", source, {}, everyFeatureProfile()}});
}

std::set<Construct> constructsIn(const std::string& body, const std::string& before = "") {
  return surveyed(before + "kernel void k(global int* a) { " + body + " }").at("k").constructs;
}

TEST(Traits, TellWhereABarrierStands) {
  EXPECT_THAT(constructsIn("for (; a[0];) a[0]++; barrier(1);"), UnorderedElementsAre(Barrier, Loop));
  EXPECT_THAT(constructsIn("do { barrier(1); } while (a[0]);"), UnorderedElementsAre(BarrierInLoop, Loop));
  EXPECT_THAT(constructsIn("do { barrier(1); } while (0);"), ElementsAre(Barrier));
  EXPECT_THAT(constructsIn("if (a[0]) return; else barrier(1);"),
              UnorderedElementsAre(BarrierInBranch, EarlyReturn, Condition));
  EXPECT_THAT(constructsIn("while (a[0]) switch (a[1]) { case 1: barrier(1); }"),
              UnorderedElementsAre(BarrierInLoopAndBranch, Loop, Switch, Condition));
}

TEST(Traits, FollowCallsAndMacros) {
  const std::string before = "#define SYNC barrier(1)\nvoid inner() { SYNC; }\nvoid outer() { inner(); }\n";
  EXPECT_THAT(constructsIn("outer(); while (a[0]) outer();", before),
              UnorderedElementsAre(Barrier, BarrierInLoop, Loop));
  EXPECT_THAT(constructsIn("a[0] = 1;", before), IsEmpty());
  EXPECT_THAT(constructsIn("\n#if 0\nfor (;;) barrier(1);\n#endif\n/* goto */ int float_count;"), IsEmpty());
  EXPECT_THAT(constructsIn("f();", "void f(); __attribute__((noinline)) void f() { f(); }"),
              ElementsAre(CallNotInlined));
}

TEST(Traits, KnowTypesAndOperators) {
  EXPECT_THAT(constructsIn("T t[2];", "typedef union { int i; } T;"), ElementsAre(Union));
  EXPECT_THAT(constructsIn("global struct s* p;", "struct s { int i; };"), ElementsAre(Struct));
  EXPECT_THAT(constructsIn("a[0] = vload4(0, a).xyz.x;"), UnorderedElementsAre(Vectors, ThreeVectors));
  EXPECT_THAT(constructsIn("a[0] += 1; a[1] %= 3; a[2] <<= 1;"), UnorderedElementsAre(Division, Shift));
  EXPECT_THAT(constructsIn("atomic_inc(a);"), ElementsAre(Atomic));
  EXPECT_THAT(constructsIn("float x = 1; x += 2;"), UnorderedElementsAre(Floats, FloatSum));
  EXPECT_THAT(constructsIn(R"(printf("%v2hld", (int2)1);)"), UnorderedElementsAre(Vectors, PrintedVector));
  EXPECT_THAT(constructsIn(R"(printf("v2 %d", 1);)"), IsEmpty());
}

TEST(Traits, AreEachKernelsOwnAndComeWithACompilation) {
  const std::string source =
      "int twice(int x) { x = abs(x); return x + x; }\n"
      "kernel void k(global int* a) { a[0] = twice(twice(a[1])); }\n"
      "kernel void other(global int* a) { a[0] = clz(a[1]); }\n";
  const TraitsByKernel kernels = surveyed(source);
  EXPECT_THAT(kernels.at("k").builtins, ElementsAre("abs"));
  EXPECT_EQ(kernels.at("k").statements, 3U);
  EXPECT_THAT(traitsOf(kernels, "other").builtins, ElementsAre("clz"));
  EXPECT_THAT(traitsOf(kernels, "a_sequence").builtins, ElementsAre("abs", "clz"));
  EXPECT_TRUE(compileSource(source).facts.traits == kernels);
}

TEST(Survey, SeesOnlyTheIncludesThatItIsGivenAndOutlastsErrors) {
  SurveyRequest request{
      .source = {"sub/a.cl",
                 "#include \"near.h\"\n#include <far.h>\n"
                 "kernel void k(global int* a) { a[0] = NEAR(FAR(a[1])); a[2] = missing; }",
                 {"-I", "lib"},
                 everyFeatureProfile()},
      .includes = {{"/gone/sub/near.h", "#define NEAR clz"}, {"/gone/lib/far.h", "#define FAR abs"}},
      .directory = "/gone"};
  EXPECT_THAT(survey(request).at("k").builtins, ElementsAre("abs", "clz"));
  request.source.source = "#if __has_include(\"/dev/null\")\nkernel void k() {}\n#endif\n";
  EXPECT_THAT(survey(request), IsEmpty());
}

}  // namespace
}  // namespace clv::frontend
