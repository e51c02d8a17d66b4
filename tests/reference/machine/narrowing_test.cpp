// Each side of an undecided branch knows what was tested, and forgets no value that a driver may have.
#include "tests/reference/machine/harness.h"

namespace clv::machine {
namespace {

// From -1 to 0, and any float.
const std::string kInexactValues = "int y = (int)(fin[5] / 5.5f) - 1; float x = native_sin(1e9f * fin[0]);";

TEST(Narrowing, AGuardMakesAnAccessDefined) {
  EXPECT_EQ(KernelRun(kInexactValues + "out[0] = in[y];").outcome(), "out of bounds");
  for (const char* guarded :
       {"out[0] = y >= 0 && y < 64 ? in[y] : 0;", "if (y < 0 || y > 63) return; out[0] = in[y];",
        "if ((uint)y < 64) out[0] = in[y];", "if (y != -1) out[0] = in[y];", "if (y + 1 > 0) out[0] = in[y];",
        "if ((y >= 0) & (y < 64)) out[0] = in[y];",
        "bool inside = y >= 0 && y < 64; if (inside) out[0] = in[y];",
        "int inside = !(y < 0 || y > 63); if (inside) out[0] = in[y];",
        "global const int* p = in + 2 * y; if (y >= 0) out[0] = *p;",
        "int a[1] = {y}; if (a[0] >= 0) out[0] = in[a[0]];", "switch (y) { case 0: out[0] = in[y]; }",
        "if (y) out[0] = 8 / y;", "if (y < 0) y = 0; out[0] = in[y];",
        "if (x >= 0 && x < 8) out[0] = in[(int)x];", "if (x >= 0.0 && x < 8.0) out[0] = in[(int)x];"})
    EXPECT_EQ(KernelRun(kInexactValues + guarded).outcome(), "defined") << guarded;
}

TEST(Narrowing, AGuardThatIsTooWeakDoesNot) {
  for (const char* weak :
       {"if (y >= -1) out[0] = in[y];", "if (y <= 0 || x > 0) out[0] = in[y];", "if (y) out[0] = in[y];",
        "bool inside = y >= 0 && x > 0; if (!inside) out[0] = in[y];",
        "int a[1] = {y}; int old = a[0]; a[0] = -1 - y; if (old >= 0) out[0] = in[a[0]];",
        "if (!(x < 0) && !(x >= 8)) out[0] = in[(int)x];"})
    EXPECT_NE(KernelRun(kInexactValues + weak).outcome(), "defined") << weak;
}

TEST(Narrowing, KeepsEveryValueOfEachSideAndOfWhatFollows) {
  for (const char* test : {"<", "<=", "==", "!=", ">", ">="}) {
    for (const char* type : {"int", "uint", "long", "float"}) {
      for (const int limit : {-3, -2, 0, 1, 2}) {
        const std::string choice = std::string(type) + " v = n; out[0] = v " + test + " (" + type + ")" +
                                   std::to_string(limit) + " ? n : 100 + n; out[1] = n;";
        KernelRun any("int n = (int)((uint)(size_t)in % 5u) - 2;" + choice);
        for (int n = -2; n <= 2; ++n) {
          KernelRun one("int n = in[0] + " + std::to_string(n) + ";" + choice);
          EXPECT_TRUE(any.allowsInt(0, one.exactInt(0)) && any.allowsInt(1, n)) << choice << n;
        }
      }
    }
  }
}

}  // namespace
}  // namespace clv::machine
