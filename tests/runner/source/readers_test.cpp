#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "runner/base/process/scratch.h"
#include "runner/model/wording.h"
#include "runner/source/files/limits.h"
#include "runner/source/inputs.h"

namespace clv {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

// The first digits of the SHA-256 of "abc", from FIPS 180-2.
constexpr const char* kHashOfAbc = "ba7816bf8f01cfea";

class Readers : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& bytes) const {
    const std::filesystem::path path = folder_.path() + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
  }

  std::vector<Case> read(const std::vector<std::string>& roots, const Selection& selection = {}) const {
    source::InputRequest request{.selection = selection};
    for (const std::string& root : roots) request.roots.push_back({folder_.path() + "/" + root, root});
    source::Inputs inputs(request);
    std::vector<Case> cases;
    while (std::optional<Case> each = inputs.next()) cases.push_back(*each);
    return cases;
  }

  static std::vector<std::string> idsOf(const std::vector<Case>& cases) {
    std::vector<std::string> ids;
    ids.reserve(cases.size());
    for (const Case& each : cases) ids.push_back(each.id);
    return ids;
  }

  static std::string problemOf(const Case& each) { return each.settled ? reasonOf(*each.settled) : ""; }

 private:
  process::ScratchFolder folder_;
};

TEST_F(Readers, AFolderGivesItsKernelsInOrder) {
  for (const char* name : {"d/z.cl", "d/sub/a b,\n.cl", "d/A.CL", "d/notes.txt", "d/.git/x.cl"})
    write(name, "x");
  write("d/results.jsonl", R"({"case": "a"})");
  const std::vector<Case> cases = read({"d"});
  EXPECT_THAT(idsOf(cases), ElementsAre("A", "sub/a%20b%2C%0A", "z"));
  EXPECT_EQ(cases.back().file, "d/z.cl");
  EXPECT_THAT(idsOf(read({"d"}, {.filters = {"z/k*"}})), ElementsAre("z"));
}

TEST_F(Readers, IdsStayDistinctAcrossPaths) {
  write("one/a.cl", "x");
  write("two/a.cl", "y");
  EXPECT_THAT(idsOf(read({"one", "two", "one/a.cl"})), ElementsAre("a", "a~2"));
}

TEST_F(Readers, APathWithNothingToReadIsAnError) {
  write("d/notes.txt", "");
  write("rows.parquet", "");
  for (const char* root : {"d", "missing", "rows.parquet"})
    EXPECT_THROW(read({root}), std::runtime_error) << root;
}

TEST_F(Readers, ASourceIsTextOfBoundedSize) {
  write("d/1.cl", "\xEF\xBB\xBFint a;\r\n// caf\xE9");
  write("d/2.cl",
        "\x7F"
        "ELF\0"s);
  write("d/3.cl", "\xFF\xFEi\0"s);
  write("d/4.cl", std::string(source::kSourceLimit + 1, ' '));
  const std::vector<Case> cases = read({"d"});
  ASSERT_EQ(cases.size(), 4);
  EXPECT_EQ(cases[0].program->source, "int a;\r\n// caf\xE9");
  EXPECT_THAT(problemOf(cases[1]), HasSubstr("binary"));
  EXPECT_EQ(cases[2].program->source, "i");
  EXPECT_EQ(cases[3].settled.value().verdict, Verdict::Unsupported);
}

TEST_F(Readers, ARowIsNamedByItsContentHoweverItIsSaved) {
  for (const char* rows : {R"({"kernel_code": "abc"})", "\xEF\xBB\xBF{\"kernel_code\":\"abc\"}\r\n\r\n",
                           "\n  \n{\"id\": 4, \"Kernel_Code\": \"a\\u0062c\"}\n",
                           "{\"kernel_code\": \"abc\"}\n{\"kernel_code\": \"abc\", \"again\": true}\n"}) {
    write("rows.jsonl", rows);
    const std::vector<Case> cases = read({"rows.jsonl"});
    ASSERT_THAT(idsOf(cases), ElementsAre(kHashOfAbc)) << rows;
    EXPECT_EQ(cases[0].program->source, "abc");
  }
}

TEST_F(Readers, EveryPrefixOfADatasetGivesWholeRowsOrAProblem) {
  for (const auto& [name, text] :
       {std::pair("rows.json", R"({"data": [{"kernel_code": "abc", "n": [1]}, {"kernel_code": "a\"\\"}]})"s),
        {"rows.jsonl", "{\"kernel_code\": \"abc\"}\n{\"kernel_code\": \"a\\\"\\\\\"}"},
        {"rows.csv", "n,kernel_code\n1,\"abc\"\n2,\"a\"\"\\\""}}) {
    write("first.cl", "x");
    for (size_t size = 0; size <= text.size(); ++size) {
      write(name, text.substr(0, size));
      const std::vector<Case> cases = read({"first.cl", name});
      ASSERT_GT(cases.size(), 1) << text.substr(0, size);
      // A table that is cut between the quotes of a pair is a sound table.
      for (const Case& each : cases) {
        if (each.settled || text.substr(size).starts_with("\"\\\"")) continue;
        EXPECT_THAT(each.program->source, testing::AnyOf("x", "abc", "a\"\\")) << text.substr(0, size);
      }
    }
    EXPECT_EQ(read({name}).back().program->source, "a\"\\");
  }
}

TEST_F(Readers, ADatasetWithNoRowsGivesOneLine) {
  for (const auto& [name, text] : {std::pair("a.jsonl", "\n"),
                                   {"a.json", "[]"},
                                   {"b.json", R"({"kernel_code": {}})"},
                                   {"a.csv", "kernel_code\n"}}) {
    write(name, text);
    const std::vector<Case> cases = read({name});
    ASSERT_THAT(idsOf(cases), ElementsAre(name));
    EXPECT_EQ(problemOf(cases[0]), "the file has no rows");
  }
}

}  // namespace
}  // namespace clv
