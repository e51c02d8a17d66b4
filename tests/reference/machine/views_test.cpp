// Arguments that are sub-buffers, shared or null.
#include <gmock/gmock.h>

#include <cstring>
#include <deque>
#include <stdexcept>

#include "reference/frontend/compile.h"
#include "reference/machine/machine.h"
#include "reference/numeric/lane_ops.h"

namespace clv::machine {
namespace {

using testing::ElementsAre;

constexpr View kWhole = View::whole(0), kLow{0, 0, 128}, kHigh{0, 128, 128}, kMiddle{0, 128, 256};
const std::string kPlain = "global int* a, global int* b",
                  kRestrict = "global int* restrict a, global int* b";

// One object of 128 ints that start as their indices, through any number of launches of four work-items.
class Views : public testing::Test {
 protected:
  // The name of the problem, or "defined".
  std::string launch(const std::string& parameters, const std::string& body, const std::vector<View>& views) {
    const std::string source =
        "#define X get_global_id(0)\n" + prelude_ + "kernel void k(" + parameters + ") {" + body + "}";
    const frontend::Compilation& compilation =
        compilations_.emplace_back(frontend::compile({"test.cl", source, options_, everyFeatureProfile()}));
    if (compilation.program.kernels.empty()) throw std::runtime_error(compilation.facts.diagnostics);
    const auto indices = [](uint64_t offset, std::span<uint8_t> bytes) {
      for (uint64_t at = 0; at < bytes.size(); at += 4) {
        const auto index = static_cast<int32_t>((offset + at) / 4);
        std::memcpy(&bytes[at], &index, 4);
      }
    };
    Invocation invocation{
        .range = {1, {4, 1, 1}, {local_, 1, 1}},
        .memory = {{.contents = indices, .size = 512, .image = image_, .earlier = &object_}}};
    for (const View& view : views) invocation.arguments.push_back({.view = view});
    Execution execution = execute({compilation.program, compilation.program.kernels.front()}, invocation);
    if (execution.finding) return std::string(nameOf(execution.finding->problem));
    object_ = std::move(execution.memory.at(0));
    return "defined";
  }

  Lane at(uint64_t index) { return object_.storage.load(index * 4, 4); }

  // Four of them; -1 for one that is not exact.
  std::vector<int64_t> intsFrom(uint64_t index) {
    std::vector<int64_t> ints;
    for (uint64_t i = index; i < index + 4; ++i)
      ints.push_back(at(i).isExact() ? signExtend(at(i).bits, 32) : -1);
    return ints;
  }

  std::string prelude_;
  std::vector<std::string> options_;
  uint64_t local_ = 4;
  std::optional<ImageDescription> image_;
  Object object_;

 private:
  std::deque<frontend::Compilation> compilations_;  // which hold the objects' names
};

TEST_F(Views, ASubBufferStartsAtItsOffset) {
  EXPECT_EQ(launch(kPlain, "a[X] = b[X] + 100; b[X] = -b[X] * 2;", {kHigh, {0, 256, 16}}), "defined");
  EXPECT_THAT(intsFrom(32), ElementsAre(164, 165, 166, 167));
  EXPECT_THAT(intsFrom(64), ElementsAre(-128, -130, -132, -134));
  EXPECT_THAT(intsFrom(0), ElementsAre(0, 1, 2, 3));
  EXPECT_TRUE(object_.written);
  EXPECT_EQ(object_.extent, 272);
}

TEST_F(Views, AnAccessOutsideTheViewIsOutOfBoundsInsideItsObject) {
  EXPECT_EQ(launch("global int* a", "a[28 + X] = 1;", {kHigh}), "defined");
  EXPECT_EQ(launch("global int* a", "a[29 + X] = 1;", {kHigh}), "out of bounds");
  EXPECT_EQ(launch("global int* a", "a[X] = a[-1];", {kHigh}), "out of bounds");
  EXPECT_EQ(launch(kPlain, "a[32 + X] = 1;", {kLow, kHigh}), "out of bounds");
}

TEST_F(Views, ASubBufferThatTheApiRefusesIsNeverLaunched) {
  EXPECT_EQ(launch("global int* a", "", {{0, 384, 128}}), "defined");
  EXPECT_EQ(launch("global int* a", "", {{0, 384, 129}}), "out of bounds");
  EXPECT_EQ(launch("global int* a", "", {{0, 640, 4}}), "out of bounds");
  EXPECT_EQ(launch("global int* a", "", {{0, 0, 0}}), "out of bounds");
  EXPECT_EQ(launch("global int* a", "", {{0, 64, 64}}), "misaligned access");
  EXPECT_THROW(launch("local int* a", "", {View::null()}), std::invalid_argument);
}

TEST_F(Views, LaterLaunchesSeeTheStoresThroughAnyView) {
  EXPECT_EQ(launch("global int* a", "a[32 + X] = 7; a[X] = 8;", {kWhole}), "defined");
  // The unused views hold the old values, and must not bring them back.
  EXPECT_EQ(launch(kPlain + ", global int* c", "b[X] += X;", {kWhole, kHigh, kMiddle}), "defined");
  EXPECT_EQ(launch(kPlain, "a[X] += b[X];", {{0, 256, 16}, kHigh}), "defined");
  EXPECT_EQ(launch("", "", {}), "defined");
  EXPECT_THAT(intsFrom(0), ElementsAre(8, 8, 8, 8));
  EXPECT_THAT(intsFrom(32), ElementsAre(7, 8, 9, 10));
  EXPECT_THAT(intsFrom(64), ElementsAre(71, 73, 75, 77));
  EXPECT_TRUE(object_.written && object_.comesFromHost());
}

TEST_F(Views, ThatOverlapMayOnlyBeRead) {
  EXPECT_EQ(launch(kPlain + ", global int* c", "c[X] = a[X] + b[32 + X];", {kHigh, kMiddle, kLow}),
            "defined");
  EXPECT_THAT(intsFrom(0), ElementsAre(96, 98, 100, 102));
  EXPECT_EQ(launch(kPlain, "a[X] = b[32 + X];", {kHigh, kMiddle}), "overlapping arguments");
  EXPECT_EQ(launch(kPlain, "a[X] = 1; if (b[9] == 0) a[X] = 2;", {kWhole, kHigh}), "overlapping arguments");
  EXPECT_EQ(launch("global int* a, constant int* b", "a[X] = b[X];", {kWhole, kWhole}),
            "overlapping arguments");
  EXPECT_EQ(launch("global int* a, constant int* b", "a[X] = b[X];", {kLow, kHigh}), "defined");
}

TEST_F(Views, AnImageIsNotBothReadAndWritten) {
  image_ = {.kind = ImageKind::Image2D,
            .format = {ChannelOrder::RGBA, ChannelType::SignedInt32},
            .size = {32, 1, 1}};
  const std::string read = "read_imagei(a, (int2)(X, 0))";
  EXPECT_EQ(launch("read_only image2d_t a, read_only image2d_t b", read + "; read_imagei(b, (int2)0);",
                   {kWhole, kWhole}),
            "defined");
  EXPECT_EQ(launch("read_only image2d_t a, write_only image2d_t b",
                   "write_imagei(b, (int2)(4 + X, 0), " + read + ");", {kWhole, kWhole}),
            "overlapping arguments");
}

TEST_F(Views, ThatAreEqualAreOneBuffer) {
  EXPECT_EQ(launch(kPlain, "a[X] = 5; b[X] += a == b;", {kHigh, kHigh}), "defined");
  EXPECT_THAT(intsFrom(32), ElementsAre(6, 6, 6, 6));
  EXPECT_EQ(launch(kPlain, "a[X] = b[3 - X];", {kHigh, kHigh}), "data race");
}

TEST_F(Views, ThatOverlapMayOrMayNotHaveTheSameAddress) {
  EXPECT_EQ(launch(kPlain + ", global int* c", "c[X] = a + 1 == b + 1;", {kHigh, kMiddle, kLow}), "defined");
  EXPECT_TRUE(allows(at(0), Scalar::I32, 0) && allows(at(0), Scalar::I32, 1));
}

TEST_F(Views, RestrictIsDecidedByTheBytesThatAreReached) {
  EXPECT_EQ(launch(kRestrict, "b[4 + X] = a[X];", {kWhole, kWhole}), "defined");
  EXPECT_THAT(intsFrom(4), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(launch(kRestrict, "a[4 + X] = a[X] + b[X];", {kWhole, kWhole}), "defined");
  EXPECT_EQ(launch(kRestrict, "b[X] = a[X];", {kWhole, kWhole}), "broken restrict");
  EXPECT_EQ(launch(kRestrict, "a[X] = b[X];", {kWhole, kWhole}), "broken restrict");
  EXPECT_EQ(launch(kRestrict, "b[X] = a[X];", {kLow, kHigh}), "defined");
}

TEST_F(Views, RestrictHoldsForAllWorkItemsTogether) {
  const std::string body = "b[X] = 1; barrier(CLK_GLOBAL_MEM_FENCE); b[4 + X] = a[3 - X];";
  EXPECT_EQ(launch(kPlain, body, {kWhole, kWhole}), "defined");
  EXPECT_EQ(launch(kRestrict, body, {kWhole, kWhole}), "broken restrict");
}

TEST_F(Views, RestrictFollowsAPointerIntoCallsAndAsyncCopies) {
  prelude_ =
      "void set(global int* restrict p) { p[X] = 1; }"
      "void fetch(local int* to, global int* restrict p) {"
      "  event_t e = async_work_group_copy(to, p, 4, 0); wait_group_events(1, &e); }";
  EXPECT_EQ(launch(kRestrict, "set(a); a[X] += b[4];", {kWhole, kWhole}), "defined");
  EXPECT_EQ(launch(kRestrict, "set(a); b[X] += 1;", {kWhole, kWhole}), "broken restrict");
  const std::string fetch = "local int l[4]; fetch(l, a); barrier(CLK_GLOBAL_MEM_FENCE);";
  EXPECT_EQ(launch(kRestrict, fetch + "a[X] = l[3 - X];", {kWhole, kWhole}), "defined");
  EXPECT_EQ(launch(kRestrict, fetch + "b[X] = l[3 - X];", {kWhole, kWhole}), "broken restrict");
}

TEST_F(Views, ANullBufferMayBeTestedButNotRead) {
  EXPECT_EQ(launch(kRestrict, "b[X] = a ? a[X] : 9;", {View::null(), kWhole}), "defined");
  EXPECT_THAT(intsFrom(0), ElementsAre(9, 9, 9, 9));
  EXPECT_EQ(launch(kPlain, "b[X] = a[X];", {View::null(), kWhole}), "invalid pointer");
}

// What a caller must try before it leaves the local size to the driver.
TEST_F(Views, ALaunchIsJudgedForTheLocalSizeThatIsAssumed) {
  const std::string body = "a[X] = 1; barrier(CLK_GLOBAL_MEM_FENCE); a[4 + X] = a[X ^ 1];";
  for (const uint64_t local : {1, 2, 4}) {
    local_ = local;
    EXPECT_EQ(launch("global int* a", body, {kWhole}), local == 1 ? "data race" : "defined");
  }
}

TEST_F(Views, AllowFoldedChoicesWithNoWordFromTheCaller) {
  const std::string body = "a[X] = a[X] < 1 ? a[X] : 1;";  // the indices are subnormal floats
  EXPECT_EQ(launch("global float* a", body, {kHigh}), "defined");
  EXPECT_EQ(at(32), Lane::exact(32));
  options_ = {"-cl-denorms-are-zero"};
  EXPECT_EQ(launch("global float* a", body, {kHigh}), "defined");
  EXPECT_TRUE(allows(at(32), Scalar::F32, 32) && allows(at(32), Scalar::F32, 0));
  EXPECT_EQ(at(36), Lane::exact(36));
}

}  // namespace
}  // namespace clv::machine
