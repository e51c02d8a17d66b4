#include "runner/base/text.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace clv {
namespace {

using testing::ElementsAre;

TEST(Text, OnlyHarmlessCharactersReachATerminal) {
  EXPECT_EQ(text::printableLine("caf\xC3\xA9 \xF0\x9F\x99\x82"), "caf\xC3\xA9 \xF0\x9F\x99\x82");
  EXPECT_EQ(text::printableLine("\x1b[2J\n\x7F"), R"(\x1b[2J\x0a\x7f)");
  EXPECT_EQ(text::printableLine("\xC2\x9B\xE2\x80\xAE\xE2\x80\xAC"), R"(\xc2\x9b\xe2\x80\xae\xe2\x80\xac)");
  EXPECT_EQ(text::printableLine("\xC0\x80\xED\xA0\x80\xE2\x82"), R"(\xc0\x80\xed\xa0\x80\xe2\x82)");
  EXPECT_EQ(text::printableLines("a\n\tb\r"), "a\n\tb\\x0d");
}

TEST(Text, QuotesHoldAnOptionTogether) {
  EXPECT_THAT(text::splitOptions(R"( -I "my dir"  -DA="1 + 2")"), ElementsAre("-I", "my dir", "-DA=1 + 2"));
}

}  // namespace
}  // namespace clv
