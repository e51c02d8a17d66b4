#include "runner/report/markdown.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "runner/base/text.h"
#include "runner/judge/error_text.h"
#include "runner/report/claims.h"
#include "runner/report/escape.h"
#include "runner/store/figures.h"

namespace clv::report {
namespace {

constexpr size_t kFaultRows = 60, kAccuracyRows = 15, kUncheckedRows = 8, kIdLimit = 100;

std::string headOfDevices(const std::string& corner, const store::Run& run) {
  std::string names = "| " + corner + " |", rule = "|---|";
  for (const Device& device : run.devices) {
    names += " " + markdownText(device.name) + " |";
    rule += "--:|";
  }
  return names + "\n" + rule + "\n";
}

std::string totalsTable(const store::Run& run, const std::vector<Summary>& summaries) {
  std::string table = headOfDevices("Verdict", run);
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
  addRow(
      "new faults", [](const Summary& summary) { return summary.newFaults; }, false);
  addRow(
      "practical passes", [](const Summary& summary) { return summary.practicalPasses; }, false);
  return table;
}

// A finding is our own text, and is Markdown already.
std::string findingCell(const std::optional<Recognition>& recognition) {
  std::string cell;
  for (const char c : recognition ? "It " + describe(*recognition) : "")
    cell += c == '|' ? "\\|" : std::string(1, c);
  return cell;
}

std::string groupTable(const Groups& groups, std::string_view heading, size_t rows) {
  const std::vector<Group> sorted = groups.worstFirst();
  if (sorted.empty()) return "None.\n";
  const bool isDiagnosed = sorted.front().diagnosis.has_value();
  std::string table =
      fmt::format("| Cases | {} | Example |{}\n|--:|---|---|{}\n", heading,
                  isDiagnosed ? " Severity | Rule | Recognised |" : "", isDiagnosed ? "---|---|---|" : "");
  uint64_t rest = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    const Group& group = sorted[i];
    if (i >= rows) {
      rest += group.cases;
      continue;
    }
    table += fmt::format("| {} | {} | {} |", group.cases, markdownText(group.title),
                         markdownText(text::abridged(group.example, kIdLimit)));
    if (const std::optional<Diagnosis>& diagnosis = group.diagnosis) {
      table += fmt::format(" {}{} | {} | {} |", nameOf(diagnosis->severity),
                           group.newFaults > 0 ? fmt::format(", **{} new**", group.newFaults) : "",
                           markdownText(diagnosis->rule), findingCell(diagnosis->recognition));
    }
    table += "\n";
  }
  if (rest > 0)
    table += fmt::format("| {} | Further groups: {} | |{}\n", rest, sorted.size() - rows,
                         isDiagnosed ? " | | |" : "");
  return table;
}

std::string claimCell(const Summary& summary, const std::string& claim) {
  const auto place = std::ranges::find(summary.claims, claim);
  if (place == summary.claims.end()) return "not claimed";
  const ClaimCounts& counts = summary.claimCounts[place - summary.claims.begin()];
  if (counts.cases() == 0) return "not tested";
  return fmt::format("{} tested, {} pass", counts.cases(), counts.passes) +
         (counts.faults > 0 ? fmt::format(", **{} fail**", counts.faults) : "") +
         (counts.warnings > 0 ? fmt::format(", {} warn", counts.warnings) : "");
}

// The claims that are tested on some device. Each device's section lists its others.
std::string conformanceTable(const store::Run& run, const std::vector<Summary>& summaries) {
  std::set<std::string, decltype(&comesBefore)> tested(comesBefore);
  for (const Summary& summary : summaries) {
    for (size_t i = 0; i < summary.claims.size(); ++i) {
      if (summary.claimCounts[i].cases() > 0) tested.insert(summary.claims[i]);
    }
  }
  if (tested.empty()) return "";
  std::string table = "\n## Conformance\n\n" + headOfDevices("Claim", run);
  for (const std::string& claim : tested) {
    table += "| " + markdownText(claim) + " |";
    for (const Summary& summary : summaries) table += " " + claimCell(summary, claim) + " |";
    table += "\n";
  }
  return table;
}

std::string untestedClaims(const Summary& summary) {
  std::vector<std::string> names;
  for (size_t i = 0; i < summary.claims.size(); ++i) {
    if (summary.claimCounts[i].cases() == 0) names.push_back(markdownText(summary.claims[i]));
  }
  return names.empty() ? "" : "\nClaimed, and tested by no case: " + text::join(names, ", ") + ".\n";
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
  for (const auto& [kind, count, areWrong] : valuesBesideHistogram(result.outcome))
    bins.push_back(fmt::format("{}: {}", kind, count));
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
  if (!summary.warnings.empty())
    section += "\n### Warnings\n\n" + groupTable(summary.warnings, "Why it is no fault", kFaultRows);
  if (!summary.hazards.empty())
    section += "\n### Hazards in the kernels\n\n" + groupTable(summary.hazards, "Kind", kFaultRows);
  if (summary.measured > 0) section += "\n### Accuracy\n\n" + accuracyTable(summary);
  if (!summary.sweeps.empty()) section += "\n### Sweeps\n\n" + sweepTable(summary);
  return section + "\n### Not checked\n\n" + groupTable(summary.unchecked, "Why", kUncheckedRows) +
         untestedClaims(summary);
}

}  // namespace

std::string markdownOf(const store::Run& run, const std::vector<Summary>& summaries,
                       const SpeedTable& speeds) {
  std::string text =
      fmt::format("# clverdict report\n\n{} Scope: {}.\n\n", kDisclaimer, markdownText(scopeOf(run)));
  for (const std::string& note : notesOf(run)) text += "**Note:** " + markdownText(note) + "\n\n";
  text += totalsTable(run, summaries) + speeds.markdown();
  if (!store::hasOnlyBenchmarks(run)) text += conformanceTable(run, summaries);
  for (size_t i = 0; i < summaries.size(); ++i) text += deviceSection(run.devices[i], summaries[i]);
  return text;
}

}  // namespace clv::report
