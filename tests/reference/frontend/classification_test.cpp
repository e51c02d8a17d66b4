// What is valid, in which version, and what a driver may refuse all the same.
#include <gmock/gmock.h>

#include <cstdio>
#include <fstream>

#include "tests/reference/frontend/sources.h"

namespace clv::frontend {
namespace {

using Status = SourceFacts::Status;
using testing::ElementsAre;
using testing::HasSubstr;

struct Example {
  std::string source;
  std::string reason;
};

TEST(Classification, OrdinaryKernelsAreValidAndPortable) {
  for (const std::string& source : {
           kernelWith("f[0] = fmin(INFINITY, NAN) + as_float(i[0]) + M_PI_F; i[1] = i[2] ? INT_MAX : 0;"),
           kernelWith("local int t[4];\n#pragma unroll\nfor (int j = 0; j < 4; ++j) t[j] = j; // note"),
           "int unused(int);\nstatic inline int one(void) { return 1; }\n" + kernelWith("i[0] = one();"),
           "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + kernelWith("half2 h = f[0]; f[1] = h.y;"),
           kernelWith("printf(\"%d %v2hlf\\n\", i[0], vload2(0, f)); double d = 0.1; f[0] = d;"),
           std::string("__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(__global half* h) {"
                       " vstore_half(1.0f, 0, &h[1]); }"),
       }) {
    const SourceFacts facts = compileSource(source).facts;
    EXPECT_EQ(facts.status, Status::Valid) << facts.diagnostics;
    EXPECT_EQ(facts.notPortable, "") << source;
    EXPECT_THAT(facts.driverOptions, ElementsAre("-cl-std=CL1.2"));
    EXPECT_THAT(facts.macrosToProbe, ElementsAre());
  }
}

TEST(Classification, WhatIsNoWholeProgramIsInvalid) {
  for (const Example& example : std::vector<Example>{
           {"", "no kernel"},
           {"kernel void k(global int* i);", "no kernel"},
           {std::string("\x7f"
                        "ELF\0\1\xff",
                        7),
            "line 1"},
           {kernelWith("i[0] = missing;"), "line 2: use of undeclared identifier 'missing'"},
           {"int g(void);" + kernelWith("i[0] = g();"), "the function g has no definition"},
           {"extern constant int c;" + kernelWith("i[0] = c;"), "the variable c has no definition"},
           {"int a(int); int b(int x) { return a(x); } int a(int x) { return b(x); }" +
                kernelWith("i[0] = a(1);"),
            "is recursive"},
           {"int g(void); global int counter;" + kernelWith("counter = g();"),
            "the function g has no definition"},
           {"#include <stdio.h>\n" + kernelWith(""), "file not found"},
           {"#pragma clang __debug llvm_fatal_error\nnot a program", "line 2"},
       }) {
    const SourceFacts facts = compileSource(example.source).facts;
    EXPECT_EQ(facts.status, Status::Invalid) << example.source;
    EXPECT_THAT(facts.reason, HasSubstr(example.reason));
    EXPECT_THAT(facts.driverOptions, testing::Contains(testing::StartsWith("-cl-std=")).Times(1));
  }
}

TEST(Classification, KernelNamesSurviveAnError) {
  EXPECT_THAT(compileSource("kernel void z() { oops; } void h() {} kernel void a() {}").facts.kernelNames,
              ElementsAre("z", "a"));
}

TEST(Classification, ADriverMayRefuseWhatIsNotOpenClC) {
  for (const Example& example : std::vector<Example>{
           {kernelWith("f[0] = __builtin_inff();"), "line 2: __builtin_inff"},
           {kernelWith("f[0] = __builtin_astype(i[0], float);"), "__builtin_astype"},
           {kernelWith("i[0] = ({ 1; });"), "GNU"},
           {kernelWith("global int* p = f; *p = 1;"), "incompatible pointer"},
           {kernelWith("i[0] = vload4(0, i)[1];"), "subscript on a vector"},
           {kernelWith("atom_add(i, 1);"), "without enabling"},
           {kernelWith("int quad = 1; i[0] = quad;"), "reserved"},
           {kernelWith("if (i[0]) goto b; a: ++i[1]; b: if (++i[2]) goto a;"), "irreducible"},
           {"inline int g(void) { return 1; }" + kernelWith("i[0] = g();"), "no external definition"},
           {"int g(void); int h(void) { return g(); }" + kernelWith(""), "g has no definition"},
           {"int h(int x) { return h(x); }" + kernelWith(""), "recursive"},
           {"int min(int a, int b) { return a; }" + kernelWith(""), "redeclares the builtin min"},
           {"#define min(a, b) a\n" + kernelWith(""), "name of a builtin"},
           {"typedef unsigned uint;" + kernelWith(""), "redefinition of typedef"},
           {"__attribute__((aligned(4), used)) constant int c = 1;" + kernelWith(""), "attribute used"},
           {"struct S { int n; int rest[]; };" + kernelWith(""), "flexible array"},
           {"#pragma OPENCL EXTENSION cl_amd_printf : enable\n" + kernelWith(""), "cl_amd_printf"},
           {"kernel void k(global half4* h) { h[0] = h[1]; }", "cl_khr_fp16"},
       }) {
    const SourceFacts facts = compileSource(example.source).facts;
    EXPECT_EQ(facts.status, Status::Valid) << facts.reason;
    EXPECT_THAT(facts.notPortable, HasSubstr(example.reason)) << example.source;
  }
}

TEST(Classification, AFeatureThatTheDeviceLacksIsNotTheKernelsFault) {
  Profile bare;
  bare.languageVersions = {120, 300};
  for (const std::string& source : {
           kernelWith("double d = f[0]; f[1] = d * d;"),
           kernelWith("i[0] = sub_group_reduce_add(1);"),
           kernelWith("i[0] = work_group_reduce_add(1);"),
           kernelWith("i[0] = bit_reverse(i[0]);"),
           kernelWith("int* generic_pointer = i; *generic_pointer = 1;"),
           kernelWith(
               "atomic_load_explicit((global atomic_int*)i, memory_order_relaxed, memory_scope_device);"),
           std::string("kernel void k(read_only image2d_t image) {}"),
       }) {
    EXPECT_EQ(compileSource(source).facts.status, Status::Valid) << source;
    const SourceFacts facts = compileSource(source, {}, bare).facts;
    EXPECT_EQ(facts.status, Status::NeedsFeature) << source;
    EXPECT_NE(facts.reason, "");
    EXPECT_THAT(facts.kernelNames, ElementsAre("k"));
  }
  for (const char* option : {"-cl-std=CL2.0", "-cl-fp32-correctly-rounded-divide-sqrt"})
    EXPECT_EQ(compileSource(kernelWith(""), {option}, bare).facts.status, Status::NeedsFeature) << option;
}

TEST(Versions, ALaterOneIsUsedOnlyWhenNeeded) {
  const std::string source = kernelWith("i[0] = get_sub_group_id() + get_global_linear_id();");
  const Compilation latest = compileSource(source);
  EXPECT_THAT(latest.facts.driverOptions, ElementsAre("-cl-std=CL3.0"));
  EXPECT_TRUE(latest.facts.usesSubGroups);
  EXPECT_FALSE(latest.program.kernels.at(0).uniformGroups);

  Profile older = everyFeatureProfile();
  older.languageVersions = {120, 200};
  EXPECT_THAT(compileSource(source, {}, older).facts.driverOptions, ElementsAre("-cl-std=CL2.0"));
  EXPECT_EQ(compileSource(source, {"-cl-std=CL1.2"}).facts.status, Status::Invalid);
  EXPECT_FALSE(compileSource(kernelWith("barrier(CLK_LOCAL_MEM_FENCE);")).facts.usesSubGroups);
}

TEST(Options, ReachThePreprocessorTheFloatModeAndTheDriver) {
  const Compilation compilation =
      compileSource("#if A + B != 5 || !__FAST_RELAXED_MATH__\n#error\n#endif\n" + kernelWith(""),
                    {"-cl-std=CL1.1", "-D", "A=2", "-DB=3", "-cl-fast-relaxed-math", "-cl-std=CL2.0"});
  ASSERT_EQ(compilation.facts.status, Status::Valid);
  EXPECT_THAT(compilation.facts.driverOptions,
              ElementsAre("-D", "A=2", "-DB=3", "-cl-fast-relaxed-math", "-cl-std=CL2.0"));
  EXPECT_THAT(compilation.facts.macrosToProbe, ElementsAre());
  const FloatMode& mode = compilation.program.floats;
  EXPECT_TRUE(mode.unsafeMath && mode.finiteOnly && mode.madEnable && mode.noSignedZeros &&
              mode.f32.mayFlush);
  EXPECT_EQ(mode.languageVersion, 200);
}

TEST(Options, BadOnesAreNamed) {
  EXPECT_THAT(compileSource(kernelWith(""), {"-cl-std=CL9"}).facts.reason, HasSubstr("-cl-std=CL9"));
  EXPECT_THAT(compileSource(kernelWith(""), {"-D"}).facts.reason, HasSubstr("lacks its value"));
  EXPECT_THAT(compileSource(kernelWith(""), {"-cl-nv-verbose"}).facts.notPortable,
              HasSubstr("-cl-nv-verbose"));
}

TEST(Includes, TheDriverIsToldTheSourcesFolder) {
  const std::string header = testing::TempDir() + "clverdict_frontend_test.h";
  std::ofstream(header) << "#define ONE 1\n";
  const SourceFacts facts = compile({testing::TempDir() + "absent.cl",
                                     "#include \"clverdict_frontend_test.h\"\n" + kernelWith("i[0] = ONE;")})
                                .facts;
  std::remove(header.c_str());
  ASSERT_EQ(facts.status, Status::Valid) << facts.reason;
  ASSERT_THAT(facts.driverOptions, ElementsAre("-I", testing::_, "-cl-std=CL1.2"));
  EXPECT_EQ(facts.driverOptions[1] + "/", testing::TempDir());
}

TEST(Macros, ThoseThatTheDriverChoosesAreListed) {
  const std::string source =
      "#define OWN 1\n#if OWN && VENDOR > 1 || defined(FP_FAST_FMAF)\n#endif\n"
      "#ifdef cl_khr_fp64\n#endif\n" +
      kernelWith("i[0] = FP_ILOGB0 + __OPENCL_VERSION__ + __OPENCL_C_VERSION__ + INT_MAX;");
  EXPECT_THAT(compileSource(source).facts.macrosToProbe,
              ElementsAre("FP_FAST_FMAF", "FP_ILOGB0", "VENDOR", "__OPENCL_VERSION__", "cl_khr_fp64"));
}

TEST(Macros, TheDevicesOverrideClangs) {
  const std::string source =
      "#if VENDOR == 7 && !defined(__SPIR__) && FP_ILOGB0 == -INT_MAX && defined(M_PI)\n" +
      kernelWith("f[0] = M_PI; char typed[sizeof(UINT_MAX) == 4 ? 1 : -1];") + "#endif\n";
  const MacroValues macros{{"VENDOR", "7"},
                           {"__SPIR__", std::nullopt},
                           {"FP_ILOGB0", "-2147483647"},
                           {"M_PI", ""},
                           {"UINT_MAX", "4294967295"}};
  EXPECT_EQ(compileSource(source, {}, everyFeatureProfile(), macros).facts.status, Status::Valid);
  const SourceFacts unprobed = compileSource(source).facts;
  EXPECT_EQ(unprobed.status, Status::Invalid);
  EXPECT_THAT(unprobed.macrosToProbe, testing::Contains("VENDOR"));
}

}  // namespace
}  // namespace clv::frontend
