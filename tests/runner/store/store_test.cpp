// The run's folder, and the pure parts of what reads and fills it.
#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "runner/base/process/scratch.h"
#include "runner/report/baseline.h"
#include "runner/store/journal.h"
#include "runner/store/pairing.h"
#include "runner/store/reader.h"
#include "runner/store/writer.h"

namespace clv {
namespace {

using testing::ElementsAre;

auto throwsWith(const char* words) {
  return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words));
}

Device deviceOf(const std::string& driver, const std::string& hardware) {
  return {.description = {.name = hardware}, .driver = driver, .name = driver + " (" + hardware + ")"};
}

class Store : public testing::Test {
 protected:
  void SetUp() override {
    store::Writer writer(folder_, {.seed = 7, .devices = {deviceOf("pocl-3.1", "cpu")}});
    for (const char* id : {"b/k", "a/k"}) {
      Record record{.result = {.id = id}, .status = Status::ExpectedFail, .seconds = 0.5, .seed = 8};
      record.result.outcome = {.verdict = Verdict::Fail,
                               .details = {.buildLog = id},
                               .accuracy = Accuracy{.builtin = "sin", .worst = 1.5}};
      record.program = std::make_shared<Program>(
          Program{.path = id, .source = "source\xFF", .includes = {{"/a.h", "header"}}});
      writer.add(record);
      writer.endBatch(id);
    }
    writer.finish(0);
  }

  std::string read(const char* name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(folder_.path() + name).rdbuf();
    return bytes.str();
  }

  void write(const char* name, const std::string& bytes) const {
    std::ofstream(folder_.path() + name) << bytes;
  }

  std::vector<Record> records() const {
    std::vector<Record> all;
    store::Reader reader(folder_.path());
    while (const std::optional<Record> record = reader.next()) all.push_back(*record);
    return all;
  }

  process::ScratchFolder scratch_;
  store::Folder folder_{scratch_.path()};
};

TEST_F(Store, GivesBackWhatWasWritten) {
  const Record record = records().at(1);
  EXPECT_EQ(record.result.outcome.details.buildLog, "a/k");
  EXPECT_EQ(record.result.outcome.accuracy->worst, 1.5);
  EXPECT_EQ(record.status, Status::ExpectedFail);
  EXPECT_EQ(record.seed, 8);
  EXPECT_EQ(record.program->source, "source\xFF");
  EXPECT_EQ(record.program->includes.at("/a.h"), "header");
  EXPECT_EQ(read("/sources.txt"), "source\xFFheader");
  EXPECT_EQ(read("/results.csv"), "a/k,ExpectedFail,0.500000\nb/k,ExpectedFail,0.500000\n");
}

TEST_F(Store, ReadsResultsThatWereFilteredOrStandAlone) {
  const std::string lines = read("/results.jsonl");
  write("/results.jsonl", lines.substr(lines.find('\n') + 1));
  EXPECT_EQ(records().at(0).program->path, "a/k");
  std::remove((folder_.path() + "/cases.jsonl").c_str());
  EXPECT_EQ(records().at(0).status, Status::Fail);
  EXPECT_EQ(records().at(0).seed, 7);
}

TEST_F(Store, NamesWhatIsWrong) {
  const auto readAll = [&] { records(); };
  write("/results.jsonl", read("/results.jsonl") + "{\"case\":");
  EXPECT_THAT(readAll, throwsWith("results.jsonl:3: the line is damaged"));
  write("/sources.txt", "SOURCE\xFFheader");
  EXPECT_THAT(readAll, throwsWith("sources.txt is missing or damaged"));
  write("/run.json", "{\"format_version\": 2}");
  EXPECT_THAT(readAll, throwsWith("format_version 2"));
}

TEST_F(Store, FindsTheLastWholeUnitWhereverAFileIsCut) {
  for (const char* name : {"/journal.txt", "/results.jsonl", "/details.jsonl", "/cases.jsonl"}) {
    const std::string whole = read(name);
    for (size_t size = whole.size() % 11; size <= whole.size(); size += 11) {
      const std::string kept = whole.substr(0, size);
      write(name, kept);
      int units = 0;
      const store::Checkpoint checkpoint =
          store::findCheckpoint(folder_, [&](const std::string&) { ++units; });
      ASSERT_EQ(units, std::count(kept.begin(), kept.end(), '\n')) << name << " cut to " << size;
      ASSERT_EQ(checkpoint.isEnd, size == whole.size());
    }
  }
}

TEST(Devices, PairAcrossVersionsAndNames) {
  const std::vector earlier{deviceOf("pocl-3.1", "pthread-x"), deviceOf("nvidia-570", "A"),
                            deviceOf("nvidia-570", "B"), deviceOf("intel-2025", "x")};
  const std::vector later{deviceOf("nvidia-580", "B"), deviceOf("rusticl-22", "y"),
                          deviceOf("nvidia-580", "A"), deviceOf("pocl-7.1", "cpu-x")};
  EXPECT_THAT(store::pairDevices(earlier, later), ElementsAre(3, 2, 0, std::nullopt));
  EXPECT_THAT(store::pairDevices({earlier[0]}, {later[1]}), ElementsAre(0));
  EXPECT_THAT(store::deviceFoldersOf({.devices = {earlier[1], earlier[2], deviceOf("../up", "x")}}),
              ElementsAre("nvidia-570", "nvidia-570~2", "_.._up"));
}

report::Expectations expecting(const std::string& baseline, const std::string& flakes = "") {
  std::istringstream baselineLines(baseline), flakeLines(flakes);
  report::Expectations expectations{report::Baseline(baselineLines, "known.csv")};
  expectations.flakes.add(flakeLines, "flakes.txt");
  return expectations;
}

std::string statusesUnder(const report::Expectations& expectations, bool flaky = false) {
  std::string statuses;
  for (size_t i = 0; i < kVerdictNames.size(); ++i) {
    const Result result{.id = "a/k", .outcome = {.verdict = static_cast<Verdict>(i), .flaky = flaky}};
    statuses += std::string(nameOf(expectations.statusOf(result))) + " ";
  }
  return statuses;
}

TEST(Expectations, GiveEachVerdictItsStatus) {
  const std::string rest = "Warn Skip Skip Skip Skip Skip Missing ";
  EXPECT_EQ(statusesUnder(expecting("a/k,Pass\na,Fail", "^k")), "Pass Fail Fail Crash Timeout " + rest);
  EXPECT_EQ(statusesUnder(expecting("\xEF\xBB\xBF# why\r\n\r\n,,\r\n\"a/k\", Fail,1.5\r\n")),
            "UnexpectedImprovement(Pass) ExpectedFail ExpectedFail Crash Timeout " + rest);
  EXPECT_EQ(statusesUnder(expecting("", "/.$")), "Pass KnownFlake KnownFlake KnownFlake KnownFlake " + rest);
  EXPECT_EQ(statusesUnder(expecting("a/k,Crash", "k")),
            "KnownFlake KnownFlake KnownFlake ExpectedFail KnownFlake " + rest);
  EXPECT_THAT(statusesUnder(expecting("a/k,Crash"), true), testing::StartsWith("Flake "));
}

TEST(Expectations, ReadWhatASpreadsheetSaves) {
  for (const char* lines : {"\"a/k\",\"Crash\"", "\"a/k,Crash\"", "a/k,Crash # a 5\" disk",
                            "\"# so, so\",\na/k,Crash", "a/k,\"Crash # old, \"\"known\"\"\""})
    EXPECT_TRUE(expecting(lines).baseline.expects("a/k", Status::Crash)) << lines;
}

TEST(Expectations, NameABadLine) {
  for (const char* lines : {"a,Fail\na,Crash", "a,Pass\na,Fail", "a,Fail\nb;Fail", "a,Fail\nb,Broken"})
    EXPECT_THAT([&] { expecting(lines); }, throwsWith("known.csv:2: "));
  EXPECT_THAT([&] { expecting("", "a\n(b"); }, throwsWith("flakes.txt:2: "));
  EXPECT_FALSE(expecting("", "(a*)*b").flakes.matches(std::string(1 << 20, 'a')));
}

}  // namespace
}  // namespace clv
