#include "runner/report/junit.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <system_error>

#include "reference/plan/directives.h"
#include "runner/base/files.h"
#include "runner/base/text.h"
#include "runner/model/wording.h"
#include "runner/report/escape.h"
#include "runner/report/terminal.h"

namespace clv::report {
namespace {

// GitLab refuses a file beyond 30 MB.
constexpr size_t kLogLimit = 2000;

std::string attribute(std::string_view name, std::string_view value) {
  return fmt::format(" {}=\"{}\"", name, xmlText(text::printableLine(value)));
}

std::string messageOf(const Entry& entry) {
  const Record& record = entry.record;
  const Outcome& outcome = record.result.outcome;
  if (record.status == Status::UnexpectedImprovement)
    return "the baseline lists a fault, but the verdict is now " + std::string(nameOf(outcome.verdict));
  if (outcome.verdict == Verdict::Pass && !outcome.hazards.empty())
    return "hazard: " + describe(outcome.hazards.front());
  const bool excused = isDriverFault(outcome.verdict) && !entry.failsTheJob;
  const char* known = record.status == Status::ExpectedFail ? "known fault: " : "known flake: ";
  return (excused ? known : "") + verdictAndReasonOf(outcome);
}

std::string diagnosisLinesOf(const Entry& entry) {
  return entry.record.diagnosis ? linesOf(factsOf(*entry.record.diagnosis)) : "";
}

}  // namespace

std::string JunitWriter::Counts::attributes() const {
  return fmt::format(R"( tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", tests, failures,
                     errors, skipped, seconds);
}

JunitWriter::JunitWriter(const store::Run& run, std::string folder) : run_(run), folder_(std::move(folder)) {
  for (size_t i = 0; i < run.devices.size(); ++i) {
    std::string path = folder_ + "/.junit-XXXXXX";
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0) fail();
    unlink(path.c_str());
    suites_.push_back({{fdopen(descriptor, "w+"), std::fclose}});
    if (!suites_.back().cases) fail();
  }
}

void JunitWriter::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + folder_ + "/junit.xml");
}

std::string JunitWriter::bodyOf(const Entry& entry) const {
  const Outcome& outcome = entry.record.result.outcome;
  const Details& details = outcome.details;
  std::string hazards;
  for (const Hazard& hazard : outcome.hazards) hazards += describe(hazard) + "\n";
  const Facts sections{
      {"Likely cause", isDriverFault(outcome.verdict) ? entry.cause : ""},
      {"The first wrong value", originOf(outcome)},
      {"Wrong values", text::join(mismatchesOf(outcome), "\n")},
      {"Hazards in the kernel", hazards},
      {"Run it again", entry.commands.repeat.on(folder_)},
      {"Shrink it", entry.commands.shrink.on(folder_)},
      {"Launch", text::abridged(details.launch ? formatSpec(*details.launch) : "", kLogLimit)},
      {"Build log", text::abridged(details.buildLog, kLogLimit)},
      {"Standard error", text::abridged(details.standardError, kLogLimit)}};
  // GitLab shows the body alone.
  std::string body = messageOf(entry) + "\n" + diagnosisLinesOf(entry);
  for (const auto& [title, content] : sections) {
    if (!content.empty()) body += fmt::format("\n{}:\n{}\n", title, text::trimmed(content));
  }
  return xmlText(body);
}

void JunitWriter::add(const Entry& entry) {
  const Record& record = entry.record;
  const Verdict verdict = record.result.outcome.verdict;
  Suite& suite = suites_[record.result.device];
  const bool fails = entry.failsTheJob, ours = verdict == Verdict::Error;
  const bool skipped = !fails && verdict != Verdict::Pass && verdict != Verdict::Warn;
  for (Counts* counts : {&suite.counts, &all_}) {
    ++counts->tests;
    counts->failures += fails && !ours ? 1 : 0;
    counts->errors += fails && ours ? 1 : 0;
    counts->skipped += skipped ? 1 : 0;
    counts->seconds += record.seconds;
  }
  std::string content;
  if (fails) {
    content = fmt::format("<{0}{1}{2}>{3}</{0}>", ours ? "error" : "failure",
                          attribute("type", nameOf(record.status)), attribute("message", messageOf(entry)),
                          bodyOf(entry));
  } else if (skipped) {
    content = "<skipped" + attribute("message", messageOf(entry)) +
              (record.diagnosis ? ">" + xmlText(diagnosisLinesOf(entry)) + "</skipped>" : "/>");
  } else if (verdict == Verdict::Warn || !record.result.outcome.hazards.empty()) {
    content = "<system-out>" + bodyOf(entry) + "</system-out>";
  } else if (record.result.outcome.flaky) {
    content = "<system-out>flaky: " + xmlText(reasonOf(record.result.outcome)) + "</system-out>";
  }
  // Jenkins takes what precedes a dot for a Java package.
  std::string className = run_.devices[record.result.device].name;
  std::replace(className.begin(), className.end(), '.', '_');
  const std::string line =
      fmt::format("    <testcase{}{} time=\"{:.3f}\"{}\n", attribute("classname", className),
                  attribute("name", record.result.id), record.seconds,
                  content.empty() ? "/>" : ">" + content + "</testcase>");
  if (std::fwrite(line.data(), 1, line.size(), suite.cases.get()) != line.size()) fail();
}

void JunitWriter::finish() {
  WholeFile file(folder_ + "/junit.xml");
  file.add("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clverdict\"" + all_.attributes() +
           ">\n");
  for (size_t i = 0; i < suites_.size(); ++i) {
    FILE* cases = suites_[i].cases.get();
    file.add("  <testsuite" + attribute("name", run_.devices[i].name) + suites_[i].counts.attributes() +
             ">\n");
    if (std::fflush(cases) != 0 || std::fseek(cases, 0, SEEK_SET) != 0) fail();
    std::array<char, 8192> buffer{};
    while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), cases))
      file.add({buffer.data(), size});
    if (std::ferror(cases) != 0) fail();
    file.add("  </testsuite>\n");
  }
  file.add("</testsuites>\n");
  file.commit();
}

}  // namespace clv::report
