// What a template says of its benchmarks.
#include "runner/source/templates/sized.h"

#include <glob.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <set>
#include <span>

namespace clv::source {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<SizedCase> sizedText(const std::string& text) {
  struct File {
    std::string path = testing::TempDir() + "sized" + std::to_string(getpid()) + ".cltmpl";
    ~File() { std::remove(path.c_str()); }
  } file;
  std::ofstream(file.path) << text;
  return sizedCasesOf({.path = file.path});
}

const std::string kFill = R"(%case my/fill.${T}
// clverdict: launch global=${n} local=8
kernel void ${kernel}(global ${T}* a) { a[get_global_id(0)] = 1; }
%end
)";

TEST(Sized, GivesEachCaseItsLargeLaunchAndItsWork) {
  const std::vector<SizedCase> cases = sizedText(R"(%featured my/*.long
%define many 16
%large many 1073741824
%for T in int long
%let n 64
%when ${T} in long: %large n ${many}
%work ${n} ${T.bytes} bytes
)" + kFill);
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_TRUE(cases[0].large.empty());
  EXPECT_EQ(cases[0].amount, 256);
  EXPECT_FALSE(cases[0].featured);

  const SizedCase& grown = cases[1];
  EXPECT_EQ(grown.small.id, "my/fill.long");
  EXPECT_THAT(grown.small.launches.at(0).global, ElementsAre(64));
  EXPECT_THAT(grown.large.at(0).global, ElementsAre(1 << 30));
  EXPECT_EQ(grown.amount, 0x1p33);
  EXPECT_EQ(grown.unitOfWork, "bytes");
  EXPECT_TRUE(grown.featured);
}

TEST(Sized, NeedsNoneOfThoseLines) {
  const SizedCase plain = sizedText("%for T n in int 8\n" + kFill).at(0);
  EXPECT_TRUE(plain.large.empty() && plain.amount == 0 && !plain.featured);
}

TEST(Sized, RefusesMistakes) {
  const auto expectRefusal = [](const std::string& text, const std::string& message) {
    EXPECT_THAT([&] { sizedText(text); }, ThrowsMessage<std::invalid_argument>(HasSubstr(message))) << text;
  };
  const std::string start = "%for T n in int 8\n";
  expectRefusal(start + "%large T long\n" + kFill, "changes which cases there are");
  expectRefusal(start + "%large n 9\n%case my/k\nint t[${n}];\n%end\n", "changes the program of my/k");
  expectRefusal(start + "%large n 9\n%case my/k\n// clverdict: options -DN=${n}\n%end\n",
                "changes the program");
  expectRefusal(start + "%work 8 flops\n" + kFill, ":2: write %work");
  expectRefusal(start + "%work n bytes\n" + kFill, ":2: `n` is not a positive number");
  expectRefusal("%featured my/other\n" + start + kFill, ":1: no case has the id `my/other`");
}

TEST(Sized, EverySubjectOfThePatternsHasALargeSize) {
  glob_t files{};
  glob(TEMPLATES "/../{primitives,skeletons,polybench}/*.cltmpl", GLOB_BRACE, nullptr, &files);
  std::set<std::string> subjects, enlarged;
  size_t featured = 0;
  for (const char* path : std::span(files.gl_pathv, files.gl_pathc)) {
    for (const SizedCase& one : sizedCasesOf({.path = path})) {
      const std::string& id = one.small.id;
      subjects.insert(id.substr(0, id.find('.')));
      if (!one.large.empty()) enlarged.insert(id.substr(0, id.find('.')));
      EXPECT_GT(one.amount, 0) << id;
      featured += one.featured ? 1 : 0;
      EXPECT_TRUE(!one.featured || (one.small.program->features.empty() && !one.large.empty())) << id;
    }
  }
  globfree(&files);
  EXPECT_EQ(enlarged, subjects);
  EXPECT_GT(featured, 10U);
}

}  // namespace
}  // namespace clv::source
