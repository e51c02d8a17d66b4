#include "runner/report/terminal.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "reference/plan/directives.h"
#include "runner/base/text.h"
#include "runner/store/figures.h"

namespace clv::report {
namespace {

constexpr size_t kLineLimit = 600, kDetailLimit = 4000, kColumns = 80;
constexpr uint64_t kBarWidth = 24;

}  // namespace

std::string lineOf(const Outcome& outcome, const std::string& id) {
  return text::printableLine(
      fmt::format("{}: {}{}{}{}", id, nameOf(outcome.verdict), outcome.flaky ? " (flaky)" : "",
                  reasonOf(outcome).empty() ? "" : ": ", text::abridged(reasonOf(outcome), kLineLimit)));
}

std::string lineOf(const Measures& measures) {
  std::string line = fmt::format("work_items {}, coverage {:.2f}, checked {:.2f}", measures.workItems,
                                 measures.coverage, measures.checked);
  if (measures.observed) line += fmt::format(", observed {:.2f}", *measures.observed);
  if (measures.practical) line += ", against practical bounds";
  if (measures.recordedLaunches > 0)
    line += fmt::format(", {} of {} recorded launches judged", measures.judgedRecordedLaunches,
                        measures.recordedLaunches);
  if (measures.sampled)
    line += fmt::format(", a large launch on {:.2g}% of its groups", 100 * *measures.sampled);
  return line;
}

std::string hazardLinesOf(const Outcome& outcome) {
  std::string lines;
  for (const Hazard& hazard : outcome.hazards)
    lines += "  hazard: " + text::printableLine(describe(hazard)) + "\n";
  return lines;
}

std::string detailsOf(const Outcome& outcome) {
  const Details& details = outcome.details;
  std::string lines;
  const auto addSection = [&](const char* heading, const std::string& body) {
    if (text::trimmed(body).empty()) return;
    lines += fmt::format("  {}:\n", heading);
    for (const std::string& line : text::split(text::abridged(body, kDetailLimit), "\r\n"))
      lines += fmt::format("    {}\n", text::printableLines(line));
  };
  addSection("the first wrong value", originOf(outcome));
  if (details.launch) addSection("launch", formatSpec(*details.launch));
  addSection("wrong values", text::join(mismatchesOf(outcome), "\n"));
  addSection("the reference says", details.diagnostic);
  addSection("build log", details.buildLog);
  addSection("the driver's standard error", details.standardError);
  return lines;
}

std::string linesOf(const Facts& facts) {
  std::string lines;
  for (const auto& [name, value] : facts) {
    if (!value.empty()) lines += fmt::format("  {}: {}\n", name, text::printableLine(value));
  }
  return lines;
}

std::string wrapped(const std::string& words, size_t indent) {
  std::string lines, line;
  for (const std::string& word : text::split(text::printableLine(words), " ")) {
    if (!line.empty() && line.size() + 1 + word.size() > kColumns) lines += std::exchange(line, "") + "\n";
    line += line.empty() ? std::string(indent, ' ') : " ";
    line += word;
  }
  return line.empty() ? lines : lines + line + "\n";
}

std::string benchmarkLinesOf(const Result& result) {
  constexpr size_t kNameWidth = 38, kIndent = 4;
  const Outcome& outcome = result.outcome;
  std::string name = text::printableLine(result.id);
  if (!outcome.timing) {
    return name + "\n" +
           wrapped(
               fmt::format("{}: {}", nameOf(outcome.verdict), text::abridged(reasonOf(outcome), kLineLimit)),
               kIndent);
  }
  const Timing& timing = *outcome.timing;
  const std::string above = name.size() > kNameWidth ? std::exchange(name, "") + "\n" : "";
  const bool hasUlps = outcome.accuracy && outcome.accuracy->unit == "ulp";
  std::vector<std::string> remarks;
  if (outcome.verdict != Verdict::Pass) remarks.emplace_back(nameOf(outcome.verdict));
  if (timing.hostClock) remarks.emplace_back("host clock");
  if (timing.sampled > 0) remarks.emplace_back("checked on a sample");
  if (timing.launchUnchecked) remarks.emplace_back("unchecked at this size");
  if (!timing.launch.empty()) remarks.push_back(timing.launch);
  return fmt::format("{}{:<{}} {:>19} {:>6}{}\n", above, name, kNameWidth,
                     text::printableLine(store::figureText(result.id, timing, store::UnitName::Write)),
                     store::spreadText(timing),
                     hasUlps ? fmt::format(" {:>9.4g} ulp", outcome.accuracy->worst) : "") +
         wrapped(text::join(remarks, "; "), kIndent);
}

bool ProgressBar::isVisible() { return isatty(STDERR_FILENO) != 0; }

ProgressBar::ProgressBar(uint64_t total) : total_(total) { draw(0); }

void ProgressBar::advance(uint64_t programs, uint64_t faults) {
  total_ = std::max(total_, done_ += programs);
  draw(faults);
}

void ProgressBar::draw(uint64_t faults) {
  if (!isVisible() || total_ == 0) return;
  std::string line =
      fmt::format("[{:<{}}] {}/{} programs, {} new faults", std::string(kBarWidth * done_ / total_, '#'),
                  kBarWidth, done_, total_, faults);
  if (done_ > 0) {
    const auto spent = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start_).count();
    const uint64_t left = spent * (total_ - done_) / done_ / 1000;
    line += fmt::format(", {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
  }
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 && line.size() >= window.ws_col)
    line.resize(window.ws_col - 1);
  std::fprintf(stderr, "\r%s\x1b[K", line.c_str());
  drawn_ = true;
}

void ProgressBar::erase() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
  drawn_ = false;
}

}  // namespace clv::report
