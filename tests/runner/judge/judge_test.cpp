#include "runner/judge/judge.h"

#include <gmock/gmock.h>

#include <bit>
#include <cstring>

#include "reference/numeric/float_set.h"
#include "runner/judge/places.h"
#include "runner/model/wording.h"

namespace clv::judge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Bytes bytesOfWords(const std::vector<uint32_t>& words) {
  Bytes bytes(words.size() * sizeof(uint32_t));
  std::memcpy(bytes.data(), words.data(), bytes.size());
  return bytes;
}

uint32_t wordOf(float value) { return std::bit_cast<uint32_t>(value); }

// One buffer of four words that hold 9, of which the kernel sets the first two to 1 and 2.
PlannedTrial twoWrites(Scalar type = Scalar::I32) {
  PlannedTrial planned;
  planned.trial.memory = {{bytesOfWords({9, 9, 9, 9})}};
  planned.allowed = {{.name = "out",
                      .element = {.size = 4, .fields = {{.scalar = type}}},
                      .exact = bytesOfWords({1, 2, 9, 9}),
                      .written = {{0, 8}}}};
  return planned;
}

WrongValues judgeWords(const PlannedTrial& planned, const std::vector<uint32_t>& words) {
  return findWrongValues(planned, {bytesOfWords(words)}, std::nullopt);
}

TEST(Judge, AcceptsTheExactBytesAndNoOthers) {
  EXPECT_EQ(judgeWords(twoWrites(), {1, 2, 9, 9}).count, 0);
  for (size_t bit = 0; bit < 128; ++bit) {
    std::vector<uint32_t> words{1, 2, 9, 9};
    words[bit / 32] ^= 1U << bit % 32;
    const WrongValues found = judgeWords(twoWrites(), words);
    EXPECT_EQ(found.count, 1) << bit;
    EXPECT_EQ(found.strayWrites, bit < 64 ? 0 : 1) << bit;
  }
}

TEST(Judge, ShowsTheElementAndBothValues) {
  EXPECT_THAT(
      mismatchesOf({.why = judgeWords(twoWrites(), {9, ~0U, 9, 5})}),
      ElementsAre("out[0] is 0x00000009 (9), allowed 0x00000001 (1); it still has its initial value",
                  "out[1] is 0xffffffff (-1), allowed 0x00000002 (2)",
                  "out[3] is 0x00000005 (5), a write where the kernel makes none: it held 0x00000009 (9)"));
  EXPECT_EQ(reasonOf({.why = judgeWords(twoWrites(), {0, 0, 9, 9})}),
            "out[0] is 0x00000000 (0), allowed 0x00000001 (1); 1 more wrong");
}

TEST(Judge, NamesTheSymptomOfEachWrongValue) {
  const auto symptom = [](uint32_t seen, const FloatSet& allowed) {
    return symptomOf({.type = Scalar::F32, .seen = seen, .allowed = laneOf(kF32, allowed)});
  };
  const FloatSet aboutHalf = FloatSet::between(kF32, 0.5, 0.5);
  EXPECT_EQ(symptom(0x7FC00000, aboutHalf), Symptom::UnexpectedNan);
  EXPECT_EQ(symptom(wordOf(1), {.nan = true}), Symptom::MissingNan);
  EXPECT_EQ(symptom(wordOf(-0.0F), {.positiveZero = true}), Symptom::SignOfZero);
  EXPECT_EQ(symptom(0x7F800000, aboutHalf), Symptom::Infinity);
  EXPECT_EQ(symptom(wordOf(0.5F) + 3, aboutHalf), Symptom::NearMiss);
  EXPECT_EQ(symptom(wordOf(7), aboutHalf), Symptom::OtherValue);

  const WrongValues found = judgeWords(twoWrites(), {9, 0, 9, 5});
  ASSERT_EQ(found.first.size(), 3);
  EXPECT_EQ(found.first[0].symptom, Symptom::Unwritten);
  EXPECT_EQ(found.first[1].symptom, Symptom::OtherValue);
  EXPECT_EQ(found.first[2].symptom, Symptom::StrayWrite);
}

TEST(Judge, AnObjectThatIsOnlyReadMustNotChange) {
  PlannedTrial planned = twoWrites();
  planned.allowed[0].exact.clear();
  planned.allowed[0].written.clear();
  EXPECT_EQ(judgeWords(planned, {9, 9, 9, 9}).count, 0);
  EXPECT_EQ(judgeWords(planned, {1, 9, 9, 9}).strayWrites, 1);
}

TEST(Judge, ALooseValueMayBeAnyMemberOfItsSet) {
  PlannedTrial planned = twoWrites(Scalar::F32);
  planned.allowed[0].loose = {{4, Scalar::F32, laneOf(kF32, FloatSet::between(kF32, 2, 3))}};
  for (uint32_t inside : {wordOf(2), wordOf(2.5), wordOf(3)})
    EXPECT_EQ(judgeWords(planned, {1, inside, 9, 9}).count, 0);
  for (uint32_t outside : {wordOf(2) - 1, wordOf(3) + 1, 0x7FC00000U})
    EXPECT_EQ(judgeWords(planned, {1, outside, 9, 9}).count, 1);
  EXPECT_EQ(reasonOf({.why = judgeWords(planned, {1, wordOf(4), 9, 9})}),
            "out[1] is 0x40800000 (4), allowed 0x40000000 (2) to 0x40400000 (3)");
  EXPECT_EQ(judgeWords(planned, {0, wordOf(2), 0, 9}).count, 2);
}

TEST(Judge, AnUnknownByteLeavesItsNeighboursChecked) {
  PlannedTrial planned = twoWrites();
  planned.allowed[0].loose = {{5, Scalar::U8, Lane::unknown(Cause::Padding)}};
  EXPECT_EQ(judgeWords(planned, {1, 0xAB02, 9, 9}).count, 0);
  EXPECT_THAT(mismatchesOf({.why = judgeWords(planned, {1, 0x01AB02, 9, 9})}),
              ElementsAre(StartsWith("the uchar at byte 2 of out[1] is 0x01 (1), allowed 0x00 (0)")));
}

TEST(Judge, CountsAllMismatchesButDescribesFew) {
  PlannedTrial planned = twoWrites();
  planned.trial.memory[0].contents.resize(4000);
  planned.allowed[0].exact.resize(4000);
  const WrongValues found = judgeWords(planned, std::vector<uint32_t>(1000, 7));
  EXPECT_EQ(found.count, 1000);
  EXPECT_EQ(found.first.size(), 16);
}

TEST(Judge, RefusesBytesOfAnotherSize) {
  EXPECT_THROW(judgeWords(twoWrites(), {1, 2, 9}), std::invalid_argument);
  EXPECT_THROW(findWrongValues(twoWrites(), {}, std::nullopt), std::invalid_argument);
}

TEST(Judge, ComparesPrintedText) {
  PlannedTrial planned;
  planned.printed = {{.pieces = {{"a\n"}}, .workItem = 0}, {.pieces = {{"b\n"}}, .workItem = 1}};
  EXPECT_EQ(findWrongValues(planned, {}, "b\na\n").count, 0);
  EXPECT_THAT(reasonOf({.why = findWrongValues(planned, {}, "a\n")}), StartsWith("printf: "));
}

TEST(Places, NameFieldsLanesAndPadding) {
  const AllowedMemory vectors{"v", {.size = 16, .fields = {{0, Scalar::F32, 3}}}};
  EXPECT_EQ(placeAt({}, vectors, 41).name, "v[2].s2");
  EXPECT_EQ(placeAt({}, vectors, 41).offset, 40);
  EXPECT_EQ(placeAt({}, vectors, 13).name, "v[0] (padding byte 13)");
  const AllowedMemory records{
      "r", {.size = 8, .fields = {{0, Scalar::U8, 1, ".tag"}, {2, Scalar::I16, 3, ".weights"}}}};
  EXPECT_EQ(placeAt({}, records, 8).name, "r[1].tag");
  EXPECT_EQ(placeAt({}, records, 15).name, "r[1].weights[2]");
  EXPECT_EQ(placeAt({}, records, 15).type, Scalar::I16);
}

TEST(Places, NameTexels) {
  const MemoryObject image{.image = ImageDescription{ImageKind::Image3D, {}, {4, 3, 2}}};
  EXPECT_EQ(placeAt(image, {"picture"}, ((1 * 3 + 2) * 4 + 3) * 16 + 5).name, "picture(3, 2, 1).s1");
}

TEST(Places, DescribeTheFirstAllowedValues) {
  EXPECT_THAT(describeAllowed(twoWrites(), 1),
              ElementsAre("out: 8 of 16 bytes written", "  out[0] = 0x00000001 (1)", "  ..."));
  EXPECT_THAT(describeAllowed(twoWrites(), 2).back(), HasSubstr("out[1] = 0x00000002 (2)"));
}

}  // namespace
}  // namespace clv::judge
