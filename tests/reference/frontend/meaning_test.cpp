// Which sources a driver may read otherwise than we do, and which we cannot read though a driver can.
#include <gtest/gtest.h>

#include "reference/frontend/compile.h"

namespace clv::frontend {
namespace {

using Status = SourceFacts::Status;

SourceFacts factsOf(const std::string& before, const std::string& value = "1",
                    const std::vector<std::string>& options = {}, const std::string& extension = "") {
  Profile profile = everyFeatureProfile();
  if (!extension.empty()) profile.features.insert(extension);
  return compile(
             {"test.cl", before + "\nkernel void k(global int* o) { *o = " + value + "; }", options, profile})
      .facts;
}

TEST(Unmodelled, IsWhatMayChangeTheMeaning) {
  for (const char* before :
       {"typedef long long big;", "#pragma pack(1)", "#pragma OPENCL SELECT_ROUNDING_MODE rtz",
        "typedef int t __attribute__((mode(HI)));",
        "__attribute__((noinline)) void f(void) {}\ntypedef __attribute__((address_space(3))) int t;",
        "struct S { global int* restrict p; };",
        "void f(global int* s) { if (*s) goto end; global int* restrict p = s; *p = 1; end:; }",
        "void f(global int* s) { switch (*s) { case 0:; global int* restrict p = s; *p = 1; case 1:; } }",
        "void f(int** p) { *(float**)p = 0; }"})
    EXPECT_NE(factsOf(before).unmodelled, "") << before;
  EXPECT_NE(factsOf("", "1ULL << 3").unmodelled, "");
  for (const char* option : {"-UQ", "-ffast-math", "-Wp,-DQ"})
    EXPECT_NE(factsOf("", "1", {option}).unmodelled, "") << option;
}

TEST(Unmodelled, IsNotAllThatADriverMayRefuse) {
  for (const SourceFacts& facts :
       {factsOf("__attribute__((noinline, unused)) void f(void) {}"),
        factsOf("static __inline__ void f(void) {};"), factsOf("", "__builtin_expect(*o, 1)"),
        factsOf("", "1", {"-Wall"}), factsOf("", "1", {"-Werror"})}) {
    EXPECT_NE(facts.notPortable, "");
    EXPECT_EQ(facts.unmodelled, "");
  }
}

TEST(Extensions, DoNotExcuseAnUndeclaredVariable) {
  EXPECT_EQ(factsOf("", "img_width").status, Status::Invalid);
}

TEST(Extensions, ThatWeLackAreUnsupportedOnlyWhereTheDeviceHasThem) {
  EXPECT_EQ(factsOf("", "intel_sub_group_media_block_read_ui(1)").status, Status::Unsupported);
  EXPECT_EQ(factsOf("", "amd_bfe(1, 2, 3)", {}, "cl_intel_subgroups").status, Status::NeedsFeature);
  EXPECT_EQ(factsOf("", "no_such_function(1)", {}, "cl_intel_subgroups").status, Status::Invalid);
  const std::string cxx = "template <class T> T f(T x) { return x; }";
  EXPECT_EQ(factsOf(cxx, "f(1)", {"-cl-std=CLC++2021"}, "cl_ext_cxx_for_opencl").status, Status::Unsupported);
  EXPECT_EQ(factsOf(cxx, "f(1)", {"-cl-std=CLC++"}).status, Status::NeedsFeature);
}

TEST(Extensions, IntelSubGroupsAreOpenClC12ButTheLastResort) {
  const SourceFacts shuffle = factsOf("", "intel_sub_group_shuffle(*o, get_sub_group_id())");
  EXPECT_EQ(shuffle.status, Status::Valid) << shuffle.reason;
  EXPECT_EQ(shuffle.notPortable, "");
  EXPECT_EQ(shuffle.driverOptions.back(), "-cl-std=CL1.2");
  EXPECT_EQ(factsOf("", "get_sub_group_id()", {"-cl-std=CL1.2"}).status, Status::Valid);
  EXPECT_EQ(factsOf("", "get_sub_group_id()").driverOptions.back(), "-cl-std=CL3.0");
  EXPECT_EQ(
      factsOf("int intel_sub_group_shuffle(int x, int i) { return x; }", "intel_sub_group_shuffle(1, 0)")
          .unmodelled,
      "");
  const std::string source = "kernel void k(global uint* o) { *o = intel_sub_group_block_read(o); }";
  EXPECT_EQ(compile({"test.cl", source, {}, Profile{}}).facts.status, Status::NeedsFeature);
}

TEST(Extensions, FloatAtomicsGoByTheirOwnFeatures) {
  const auto statusOf = [](const std::string& call) {
    Profile profile = everyFeatureProfile();
    profile.features.erase("__opencl_c_ext_fp32_global_atomic_min_max");
    return compile(
               {"test.cl", "kernel void k(global atomic_float* p) { " + call + "(p, 1.0f); }", {}, profile})
        .facts.status;
  };
  EXPECT_EQ(statusOf("atomic_fetch_add"), Status::Valid);
  EXPECT_EQ(statusOf("atomic_fetch_min"), Status::NeedsFeature);
  EXPECT_EQ(statusOf("atomic_fetch_xor"), Status::Invalid);
}

TEST(Versions, IncludeThreePointOne) {
  const SourceFacts facts =
      factsOf("#if __OPENCL_C_VERSION__ != 310\n#error\n#endif", "1", {"-cl-std=CL3.1"});
  EXPECT_EQ(facts.status, Status::Valid) << facts.reason;
  EXPECT_EQ(facts.driverOptions.back(), "-cl-std=CL3.1");
}

TEST(Versions, ThreePointOneHasWhatWereExtensions) {
  Profile profile = everyFeatureProfile();
  profile.features.erase("cl_khr_extended_bit_ops");
  profile.features.erase("cl_khr_subgroup_rotate");
  const std::string source = "kernel void k(global int* o) { *o = sub_group_rotate(bit_reverse(*o), 1); }";
  EXPECT_EQ(compile({"test.cl", source, {"-cl-std=CL3.1"}, profile}).facts.status, Status::Valid);
  EXPECT_EQ(compile({"test.cl", source, {"-cl-std=CL3.0"}, profile}).facts.status, Status::NeedsFeature);
}

TEST(AddressSpaces, ANumberedOneIsNotTakenForAnother) {
  const ir::Program program = compile({"test.cl",
                                       "kernel void k(__attribute__((address_space(1))) int* o) { *o = 7; }",
                                       {},
                                       everyFeatureProfile()})
                                  .program;
  EXPECT_EQ(program.kernels.at(0).parameters.at(0).kind, ir::ParameterKind::Unsupported);
}

}  // namespace
}  // namespace clv::frontend
