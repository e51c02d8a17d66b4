#include "runner/report/run_end.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <tuple>

#include "runner/base/text.h"
#include "runner/report/escape.h"
#include "runner/report/terminal.h"

namespace clv::report {
namespace {

constexpr size_t kFaultsListed = 8, kWarningsListed = 2, kExampleLimit = 100;

// What the baseline excuses must not push what it does not out of sight.
std::vector<Group> failingFirst(const Groups& groups) {
  std::vector<Group> sorted = groups.worstFirst();
  std::stable_partition(sorted.begin(), sorted.end(), [](const Group& group) { return group.failing > 0; });
  return sorted;
}

std::string casesText(uint64_t cases) { return fmt::format("{} case{}", cases, cases == 1 ? "" : "s"); }

std::string linesOfGroup(const Group& group, bool ofFaults) {
  const Diagnosis& diagnosis = group.diagnosis.value();
  std::string count = casesText(group.cases);
  if (group.newFaults > 0) count += fmt::format(", {} new", group.newFaults);
  if (ofFaults && group.failing < group.cases)
    count += fmt::format(", {} known", group.cases - group.failing);
  std::string lines = fmt::format(
      "  {}: {}\n      {}: {}{}\n", nameOf(diagnosis.severity), text::printableLine(group.title), count,
      text::printableLine(text::abridged(group.example, kExampleLimit)), group.cases > 1 ? ", ..." : "");
  lines += "      rule: " + diagnosis.rule + "\n";
  return diagnosis.recognition ? lines + wrapped(describe(*diagnosis.recognition), 6) : lines;
}

std::string listOfGroups(const std::string& heading, const Groups& groups, bool ofFaults) {
  if (groups.empty()) return "";
  const std::vector<Group> sorted = failingFirst(groups);
  const size_t listed = std::min(sorted.size(), ofFaults ? kFaultsListed : kWarningsListed);
  std::string lines = text::printableLine(heading) + ", worst first:\n";
  uint64_t rest = 0, newInRest = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    if (i < listed) lines += linesOfGroup(sorted[i], ofFaults);
    rest += i < listed ? 0 : sorted[i].cases;
    newInRest += i < listed ? 0 : sorted[i].newFaults;
  }
  if (rest > 0) {
    lines += fmt::format("  ... and {} of other causes{}, which the page lists\n", casesText(rest),
                         newInRest > 0 ? fmt::format(" ({} new)", newInRest) : "");
  }
  return lines + "\n";
}

// The worst new fault, or else the worst that fails the run, or else the worst of all.
std::optional<Group> mostUrgentIn(const std::vector<Summary>& summaries) {
  const auto rankOf = [](const Group& group) {
    return std::tuple(group.newFaults > 0, group.failing > 0, group.urgency);
  };
  std::optional<Group> chosen;
  for (const Summary& summary : summaries) {
    for (Group& group : summary.faults.worstFirst()) {
      if (!group.commands.shrink.before.empty() && (!chosen || rankOf(group) > rankOf(*chosen)))
        chosen = std::move(group);
    }
  }
  return chosen;
}

}  // namespace

std::string placeOfResults(const store::Folder& folder) {
  const std::filesystem::path path = folder.path();
  return text::printableLine(fmt::format("Results are in {}. The page is {}{}", folder.path(),
                                         (path / "index.html").string(),
                                         folder.getsMarkdown() ? ", and report.md sums it up" : "")) +
         "\n";
}

std::string endOfRun(const Overview& overview, const store::Folder& folder, const std::string& earlier) {
  const auto& [run, summaries] = overview;
  std::string lines;
  for (size_t i = 0; i < summaries.size(); ++i) {
    lines += listOfGroups("Faults of " + run.devices[i].name, summaries[i].faults, /*ofFaults=*/true);
    lines += listOfGroups("Warnings of " + run.devices[i].name, summaries[i].warnings, /*ofFaults=*/false);
  }
  lines += placeOfResults(folder);
  const std::string here = shellWord(folder.path());
  const std::optional<Group> urgent = mostUrgentIn(summaries);
  if (urgent) {
    lines += fmt::format("To repeat the worst {}fault, and to shrink it:\n  {}\n  {}\n",
                         urgent->newFaults > 0 ? "new " : "", urgent->commands.repeat.on(folder.path()),
                         urgent->commands.shrink.on(folder.path()));
    // A part of a run would make only a part of a baseline.
    const bool isWhole = run.finished && run.shard.count == 1;
    if (urgent->failing > 0 && isWhole && run.options.baseline.empty() && run.mergedFrom.empty() &&
        !run.options.others.contains("sweep"))
      lines += "To fail only on other faults from now on, add --baseline " + here + "\n";
  }
  if (!earlier.empty())
    return lines + fmt::format("To see what changed:\n  clverdict diff {} {}\n", shellWord(earlier), here);
  return urgent ? lines : lines + "To see what a later run changes:\n  clverdict diff " + here + " LATER\n";
}

}  // namespace clv::report
