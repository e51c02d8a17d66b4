#include "reference/plan/directives.h"

#include <gtest/gtest.h>

namespace clv {
namespace {

using Words = std::vector<std::string>;
using Mode = Content::Mode;

TEST(Directives, ReadsOptionsVariantsAndLaunches) {
  const Directives found = parseDirectives(R"(
// clverdict: options -DN=4 -I "my headers"
  //clverdict: variant wide -DW=8
// clverdict: requires cl_khr_fp64
// clverdict: arg n values=12
printf("// clverdict: in a string");
// clverdict: kernel blur
// clverdict: launch global=64,8 local=8,8
// clverdict: arg 0 count=512 range=-1,0.5
// clverdict: launch global=1
)",
                                           "a.cl");
  EXPECT_EQ(found.options, (Words{"-DN=4", "-I", "my headers"}));
  EXPECT_EQ(found.variants, (std::vector<Variant>{{"wide", {"-DW=8"}}}));
  EXPECT_EQ(found.features, Words{"cl_khr_fp64"});
  EXPECT_EQ(found.specsFor("other").at(0).arguments.at("n").content->values, Words{"12"});
  const LaunchSpec first{.global = {64, 8},
                         .local = {8, 8},
                         .arguments = {{"0", {.content = Content{.lo = -1, .hi = 0.5}, .count = 512}}}};
  EXPECT_EQ(found.specsFor("blur"), (std::vector<LaunchSpec>{first, {.global = {1}}}));
}

TEST(Directives, ASpecPrintsBackAsItself) {
  LaunchSpec spec{.global = {6, 4, 2}, .local = {3, 2, 1}, .offset = {0, 9, 0}};
  for (const Mode mode : {Mode::Range, Mode::Whole, Mode::Bits, Mode::Sparse, Mode::Increasing,
                          Mode::Permutation, Mode::Edges}) {
    spec.arguments["a" + std::to_string(static_cast<int>(mode))].content =
        Content{.mode = mode, .lo = -0.1, .hi = 1e30};
  }
  spec.arguments["raw"].content = Content{.mode = Mode::Raw, .values = {"00ff"}};
  spec.arguments["edges"].content = Content{.mode = Mode::Edges};
  spec.arguments["list"] = {.content = Content{.mode = Mode::Values, .values = {"1.5f", "-inf", "#7f"}},
                            .count = 3};
  spec.arguments["rows"].content = Content{.mode = Mode::Builtin,
                                           .builtin = "ldexp",
                                           .parameter = 1,
                                           .parameterTypes = {{Scalar::F32, 4}, {Scalar::I32}}};
  spec.arguments["image"] = {.imageFormat = ImageFormat{ChannelOrder::BGRA, ChannelType::UnormInt8},
                             .imageSize = {{7, 5, 1}}};
  spec.arguments["sampler"].sampler = sampler::kLinear | sampler::kMirroredRepeat | sampler::kNormalised;
  EXPECT_EQ(parseDirectives(formatSpec(spec), "").specsFor("k"), std::vector{spec}) << formatSpec(spec);
}

TEST(Directives, ALocalSizeAndABufferMayBeNull) {
  const std::string text = "// clverdict: launch global=6,4 local=null\n// clverdict: arg bias null\n";
  const LaunchSpec spec = parseDirectives(text, "").specsFor("k").at(0);
  EXPECT_TRUE(spec.localIsNull);
  EXPECT_TRUE(spec.arguments.at("bias").isNull);
  EXPECT_EQ(formatSpec(spec), text);
}

TEST(Directives, AnErrorNamesItsLine) {
  for (const std::string line : {"",
                                 "lunch",
                                 "launch global=0",
                                 "launch global=4,4 local=4",
                                 "launch size=4",
                                 "launch local=4 local=null",
                                 "arg x null count=4",
                                 "arg x count=4 null",
                                 "launch global=1,2,3,4",
                                 "arg",
                                 "arg x count=-1",
                                 "arg x range=2,1",
                                 "arg x range=0,nan",
                                 "arg x range=1",
                                 "arg x edges edges",
                                 "arg x bytes=abc",
                                 "arg x values=1,,2",
                                 "arg x format=rgba,int",
                                 "arg x format=rgb,float",
                                 "arg x sampler=nearest",
                                 "arg x builtin=sin,0,real",
                                 "variant -DX",
                                 "variant a,b",
                                 "kernel a b",
                                 "options \"open"}) {
    try {
      parseDirectives("\r\n// clverdict: " + line + "\r\n", "dir/a.cl");
      ADD_FAILURE() << "accepted: " << line;
    } catch (const DirectiveError& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("dir/a.cl:2: ")) << error.what();
    }
  }
}

TEST(SideFile, MergesTheSectionsThatMatch) {
  const SideFile side(R"(# every kernel
files *.cl
options -DA
launch global=4

files blas/gemm*.cl other.cl
variant half -DT=half
// clverdict: launch global=8
)",
                      "side");
  const Directives gemm = side.directivesFor("blas/gemm_nt.cl");
  EXPECT_EQ(gemm.options, Words{"-DA"});
  EXPECT_EQ(gemm.variants.size(), 1U);
  EXPECT_EQ(gemm.specsFor("k"), (std::vector<LaunchSpec>{{.global = {8}}}));
  EXPECT_TRUE(side.directivesFor("fft/a.cl").variants.empty());
  EXPECT_EQ(side.directivesFor("a.txt"), Directives{});
  EXPECT_THROW(SideFile("options -DA\n", "side"), DirectiveError);
}

TEST(Directives, NamesAMissingFeature) {
  const Profile profile{.languageVersions = {120, 300}, .features = {"__opencl_c_subgroups"}};
  EXPECT_EQ(firstMissingFeature({"CL2.0", "cl_khr_subgroups"}, profile), std::nullopt);
  EXPECT_EQ(firstMissingFeature({"CL2.0", "cl_khr_fp16"}, profile), "cl_khr_fp16");
  EXPECT_EQ(firstMissingFeature({"CL2.0"}, Profile{}), "OpenCL C 2.0 or later");
  EXPECT_EQ(firstMissingFeature({"CL3.0", "CL3.1"}, profile), "OpenCL C 3.1 or later");
  EXPECT_EQ(firstMissingFeature({"non_uniform_groups"}, everyFeatureProfile()), std::nullopt);
  EXPECT_EQ(firstMissingFeature({"non_uniform_groups"}, Profile{}), "non-uniform work-groups");
}

TEST(Literal, GivesTheBitsOfItsType) {
  using enum Scalar;
  EXPECT_EQ(parseLiteral("-128", I8), 0x80U);
  EXPECT_EQ(parseLiteral("0xFF", I8), 0xffU);
  EXPECT_EQ(parseLiteral("017u", U32), 15U);
  EXPECT_EQ(parseLiteral("18446744073709551615UL", U64), UINT64_MAX);
  EXPECT_EQ(parseLiteral("-0.0f", F32), 0x80000000U);
  EXPECT_EQ(parseLiteral("0x1p-24", F16), 1U);
  EXPECT_EQ(parseLiteral("-inf", F16), 0xfc00U);
  EXPECT_EQ(parseLiteral("#7fc00001", F32), 0x7fc00001U);
  // Just above a tie between two floats, but on it as a double.
  EXPECT_EQ(parseLiteral("1.00000005960464477539062500001", F32), 0x3f800001U);
  for (const char* text : {"", "128", "-129", "1.5", "x", "#100", "--1"}) {
    EXPECT_THROW(parseLiteral(text, I8), std::invalid_argument) << text;
  }
  for (const char* text : {"", "f", "1e39", "1.0q", "#"})
    EXPECT_THROW(parseLiteral(text, F32), std::invalid_argument) << text;
  EXPECT_THROW(parseLiteral("-1", U32), std::invalid_argument);
}

}  // namespace
}  // namespace clv
