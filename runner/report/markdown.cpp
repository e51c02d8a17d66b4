#include "runner/report/markdown.h"

#include <fmt/core.h>

#include <algorithm>

#include "runner/base/text.h"
#include "runner/judge/error_text.h"
#include "runner/report/escape.h"

namespace clv::report {
namespace {

constexpr size_t kFaultRows = 25, kAccuracyRows = 15, kUncheckedRows = 8, kIdLimit = 100;

std::string totalsTable(const store::Run& run, const std::vector<Summary>& summaries) {
  std::string table = "| Verdict |", rule = "|---|";
  for (const Device& device : run.devices) {
    table += " " + markdownText(device.name) + " |";
    rule += "--:|";
  }
  table += "\n" + rule + "\n";
  const auto addRow = [&](std::string_view name, auto countOf, bool evenIfNone) {
    if (!evenIfNone && std::none_of(summaries.begin(), summaries.end(), countOf)) return;
    table += fmt::format("| {} |", name);
    for (const Summary& summary : summaries) table += fmt::format(" {} |", countOf(summary));
    table += "\n";
  };
  for (size_t i = 0; i < kVerdictNames.size(); ++i) {
    addRow(
        kVerdictNames[i], [&](const Summary& summary) { return summary.verdicts[i]; },
        i <= static_cast<size_t>(Verdict::Fail));
  }
  addRow(
      "**all cases**", [](const Summary& summary) { return summary.cases; }, true);
  addRow(
      "known faults", [](const Summary& summary) { return summary.knownFaults; }, false);
  return table;
}

std::string groupTable(const Groups& groups, std::string_view heading, size_t rows) {
  const std::vector<Group> sorted = groups.commonestFirst();
  if (sorted.empty()) return "None.\n";
  std::string table = fmt::format("| Cases | {} | Example |\n|--:|---|---|\n", heading);
  uint64_t rest = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    if (i >= rows) {
      rest += sorted[i].cases;
      continue;
    }
    table += fmt::format("| {} | {} | {} |\n", sorted[i].cases, markdownText(sorted[i].title),
                         markdownText(text::abridged(sorted[i].example, kIdLimit)));
  }
  if (rest > 0) table += fmt::format("| {} | Further groups: {} | |\n", rest, sorted.size() - rows);
  return table;
}

std::string accuracyTable(const Summary& summary) {
  std::string table =
      fmt::format("The error of a float builtin was measured in {} of the cases.", summary.measured);
  if (summary.beyondBound.empty()) return table + " No finite error is beyond its bound.\n";
  table +=
      " These are beyond their bounds:\n\n| Builtin | Type | Worst | Allowed | Unit "
      "|\n|---|---|--:|--:|---|\n";
  size_t rows = 0;
  for (const auto& [key, accuracy] : summary.beyondBound) {
    if (rows++ == kAccuracyRows)
      return table + fmt::format("| {} more | | | | |\n", summary.beyondBound.size() - kAccuracyRows);
    table += fmt::format("| {} | {} | {:.4g} | {:g} | {} |\n", markdownText(accuracy.builtin),
                         markdownText(accuracy.type), accuracy.worst, accuracy.allowed.value_or(0),
                         markdownText(accuracy.unit));
  }
  return table;
}

std::string sweepRow(const Result& result) {
  const SweepSummary& sweep = *result.outcome.sweep;
  const std::optional<Accuracy>& accuracy = result.outcome.accuracy;
  std::vector<std::string> bins;
  for (const auto& [upTo, count] : sweep.histogram) {
    if (count > 0) bins.push_back(fmt::format("{}: {}", upTo ? fmt::format("≤ {:g}", *upTo) : "more", count));
  }
  const std::string allowed = !accuracy           ? ""
                              : accuracy->allowed ? fmt::format("{:g}", *accuracy->allowed)
                                                  : "no bound";
  return fmt::format("| {} | {} | {}{} | {} | {} | {} | {} | {} |\n", markdownText(result.id),
                     nameOf(result.outcome.verdict), sweep.exhaustive ? "all " : "", sweep.inputs,
                     sweep.violations, accuracy ? judge::worstErrorText(*accuracy) : "", allowed,
                     markdownText(text::join(sweep.worstInput, ", ")), text::join(bins, "; "));
}

std::string sweepTable(const Summary& summary) {
  std::string table =
      "| Sweep | Verdict | Inputs | Violations | Worst, ulp | Allowed | At the input | Errors, ulp |\n"
      "|---|---|--:|--:|--:|--:|---|---|\n";
  for (const Result& result : summary.sweeps) table += sweepRow(result);
  return table;
}

std::string deviceSection(const Device& device, const Summary& summary) {
  std::string section = "\n## " + markdownText(device.name) + "\n\n";
  std::vector<std::string> facts;
  for (const auto& [name, value] : factsOf(device)) {
    if (!value.empty()) facts.push_back("**" + name + ":** " + markdownText(value));
  }
  section += text::join(facts, " ·\n") + "\n";
  section += "\n### Faults\n\n" + groupTable(summary.faults, "Likely cause", kFaultRows);
  if (summary.verdicts[static_cast<size_t>(Verdict::Warn)] > 0)
    section += "\n### Warnings\n\n" + groupTable(summary.warnings, "Why it is no fault", kFaultRows);
  if (!summary.hazards.commonestFirst().empty())
    section += "\n### Hazards in the kernels\n\n" + groupTable(summary.hazards, "Kind", kFaultRows);
  if (summary.measured > 0) section += "\n### Accuracy\n\n" + accuracyTable(summary);
  if (!summary.sweeps.empty()) section += "\n### Sweeps\n\n" + sweepTable(summary);
  return section + "\n### Not checked\n\n" + groupTable(summary.unchecked, "Why", kUncheckedRows);
}

}  // namespace

std::string markdownOf(const store::Run& run, const std::vector<Summary>& summaries,
                       const SpeedTable& speeds) {
  std::string text =
      fmt::format("# clverdict report\n\n{} Scope: {}.\n\n", kDisclaimer, markdownText(scopeOf(run)));
  for (const std::string& note : notesOf(run)) text += "**Note:** " + markdownText(note) + "\n\n";
  text += totalsTable(run, summaries) + speeds.markdown();
  for (size_t i = 0; i < summaries.size(); ++i) text += deviceSection(run.devices[i], summaries[i]);
  return text;
}

}  // namespace clv::report
