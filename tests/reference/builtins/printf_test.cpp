#include "reference/builtins/printf.h"

#include <gtest/gtest.h>

#include <cmath>

#include "reference/numeric/float_set.h"
#include "reference/numeric/int_ops.h"

namespace clv::builtins {
namespace {

using enum Scalar;
using Arguments = std::vector<PrintfArgument>;

PrintfArgument of(Scalar type, const Lane& lane) { return {{type}, {lane}}; }
PrintfArgument integer(int value) { return of(U32, Lane::exact(static_cast<uint32_t>(value))); }
PrintfArgument real(double value) { return of(F64, Lane::exact(encode(kF64, value))); }
PrintfArgument floatBetween(double lo, double hi) {
  return of(F64, laneOf(kF64, FloatSet::between(kF64, lo, hi)));
}

Printed call(std::string_view format, const Arguments& arguments, uint64_t workItem = 0) {
  Printed printed = std::get<Printed>(formatPrintf(format, arguments, {}));
  printed.workItem = workItem;
  return printed;
}

bool mayPrint(const std::vector<Printed>& calls, std::string_view output) {
  return !findPrintfMismatch(calls, output);
}

using Texts = std::vector<std::string_view>;
void expectTexts(std::string_view format, const Arguments& arguments, const Texts& allowed,
                 const Texts& refused) {
  const Printed printed = call(format, arguments);
  for (const std::string_view text : allowed) {
    EXPECT_TRUE(mayPrint({printed}, text)) << describe(printed) << " refuses " << text;
    // The check for several work-items must never be the stricter one.
    EXPECT_TRUE(mayPrint({printed, call("!", {}, 1)}, std::string(text) + "!")) << format << ": " << text;
  }
  for (const std::string_view text : refused)
    EXPECT_FALSE(mayPrint({printed}, text)) << format << " allows " << text;
}

TEST(Printf, IntegersAndStringsHaveOneText) {
  expectTexts("%d|%5u|%-#6x|%hhd|%c|%%", {integer(-3), integer(7), integer(255), integer(200), integer('a')},
              {"-3|    7|0xff  |-56|a|%"}, {"-3|7|0xff|-56|a|%", ""});
  expectTexts("%5.2s|", {{.type = {U64}, .lanes = {Lane{}}, .text = "abc"}}, {"   ab|"}, {"  abc|"});
}

TEST(Printf, VectorsAreJoinedByCommas) {
  expectTexts("%#v2hhx", {{{U8, 2}, {Lane::exact(0xfa), Lane::exact(0xfb)}}}, {"0xfa,0xfb"}, {"0xfb,0xfa"});
  const Lane one = Lane::exact(encode(kF32, 1));
  expectTexts("%2.2v3hlf", {{{F32, 3}, {one, one, one}}}, {"1.00,1.00,1.00"}, {"1.00,1.00"});
}

TEST(Printf, OnlyTiesAndFarDigitsOfAnExactFloatAreFree) {
  expectTexts("%f", {real(0.1)}, {"0.100000"}, {"0.100001", "0.1"});
  expectTexts("%.2f", {real(0.125)}, {"0.12", "0.13"}, {"0.11", "0.14"});
  expectTexts("%.20f", {real(0.1)}, {"0.10000000000000000555", "0.10000000000000000000"},
              {"0.10000000000000010000"});
  expectTexts("%e %g", {real(1500), real(1e-5)}, {"1.500000e+03 1e-05"}, {"1.500000e+3 1e-05"});
  expectTexts("%f", {real(-0.0)}, {"-0.000000"}, {"0.000000"});
}

TEST(Printf, InfinityNanHexadecimalAndPointersHaveManySpellings) {
  expectTexts("%5f|", {real(-INFINITY)}, {" -inf|", "-infinity|"}, {"  inf|", "-inf|", " -INF|"});
  expectTexts("%F", {real(NAN)}, {"NAN", "-NAN", "NAN(0x1)"}, {"nan", "INF", "0.000000"});
  expectTexts("%a", {real(3)}, {"0x1.8p+1", "0xcp-2", "0x1.800000p+1"}, {"0x1.8p+2", "3", "-0x1.8p+1"});
  expectTexts("%.1a", {real(0x1.27p0)}, {"0x1.2p+0", "0x9.4p-3"}, {"0x1.3p+0", "0x1.27p+0"});
  expectTexts("<%p>", {of(U64, Lane::exact(0))}, {"<(nil)>", "<0x0>"}, {"<>"});
  EXPECT_FALSE(isPinned(call("%p", {of(U64, Lane::exact(0))})));
}

TEST(Printf, ASetAllowsTheTextOfEachMember) {
  expectTexts("%.3f;", {floatBetween(9.9984, 10.0012)}, {"9.998;", "10.000;", "10.001;"},
              {"9.997;", "10.002;", "10.00;"});
  expectTexts("%g", {floatBetween(0.99, 1.01)}, {"1", "0.995"}, {"1.00", "1.02"});
  expectTexts("%d%d", {of(U32, intRange(32, 8, 11)), integer(1)}, {"81", "111"}, {"71", "121", "081"});
  expectTexts("%f", {of(F64, Lane::unknown(Cause::NoAccuracyBound))}, {"-12.500000", "nan"}, {"12.5", "x"});
  EXPECT_TRUE(isPinned(call("%f", {floatBetween(1, 1.0001)})));
  EXPECT_FALSE(isPinned(call("%f", {floatBetween(1, 2)})));
}

TEST(Printf, AMismatchedOrReservedConversionIsUndefined) {
  const auto undefined = [](std::string_view format, const Arguments& arguments) {
    return std::holds_alternative<std::string>(formatPrintf(format, arguments, {}));
  };
  for (const char* format : {"%f", "%ld", "%s", "%v2hld", "%d %d", "%n", "%*d", "%zu", "%hld", "%#d", "%"}) {
    EXPECT_TRUE(undefined(format, {integer(1)})) << format;
  }
  EXPECT_TRUE(undefined("%d", {of(U64, Lane::exact(1))}));
  EXPECT_TRUE(undefined("%v2d", {{{U32, 2}, {Lane{}, Lane{}}}}));
  EXPECT_FALSE(undefined("%d", {integer(1), real(2)}));
}

TEST(Printf, VersionThreePointOneHasLengthsForSizes) {
  const auto in31 = [](std::string_view format, const PrintfArgument& argument, unsigned addressBits) {
    const auto outcome = formatPrintf(format, {&argument, 1}, {.languageVersion = 310}, addressBits);
    return std::holds_alternative<Printed>(outcome) ? describe(std::get<Printed>(outcome)) : "undefined";
  };
  const PrintfArgument wide = of(U64, Lane::exact(~uint64_t{0} << 32));
  EXPECT_EQ(in31("%zx", wide, 64), quoteText("ffffffff00000000"));
  EXPECT_EQ(in31("%td", wide, 64), quoteText("-4294967296"));
  EXPECT_EQ(in31("%td", integer(-2), 32), quoteText("-2"));
  EXPECT_EQ(in31("%zu", integer(1), 64), "undefined");
  EXPECT_EQ(in31("%zf", real(1), 32), "undefined");
}

TEST(Printf, WorkItemsInterleaveButEachKeepsItsOrder) {
  const std::vector<Printed> calls{call("a%d\n", {integer(1)}, 0), call("b\n", {}, 0),
                                   call("c%d\n", {integer(2)}, 1)};
  for (const char* output : {"a1\nb\nc2\n", "c2\na1\nb\n", "ac12\n\nb\n"})
    EXPECT_TRUE(mayPrint(calls, output)) << output;
  for (const char* output : {"b\na1\nc2\n", "a1\nb\nc3\n", "a1\nb\n", "a1\nb\nc2\nc2\n"}) {
    EXPECT_FALSE(mayPrint(calls, output)) << output;
  }
  EXPECT_TRUE(mayPrint({}, ""));
  EXPECT_FALSE(mayPrint({}, "x"));
}

TEST(Printf, MessagesEscapeWhatWasPrinted) {
  const std::vector<Printed> calls{call("ok\n", {})};
  EXPECT_EQ(findPrintfMismatch(calls, "\x1b[2J"), R"(printf gave "\x1b[2J"; allowed: "ok\n")");
}

}  // namespace
}  // namespace clv::builtins
