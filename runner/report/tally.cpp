#include "runner/report/tally.h"

#include <algorithm>

#include "runner/text/text.h"

namespace clv::report {
namespace {

using judge::Verdict;

constexpr size_t kLabelWidth = 18, kLeastColumnWidth = 8;

std::string rightAligned(const std::string& text, size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

}  // namespace

void Tally::addDevice(const std::string& name, Baseline baseline) {
  columns_.push_back({text::printableLine(name), std::move(baseline)});
}

bool Tally::add(const judge::Result& result) {
  Column& column = columns_.at(result.device);
  const Verdict verdict = result.outcome.verdict;
  ++column.cases;
  ++column.counts[static_cast<size_t>(verdict)];
  if (result.outcome.flaky) ++column.flaky;
  if (result.outcome.measures || judge::isDriverFault(verdict)) ++column.judged;
  if (verdict == Verdict::Pass && column.baseline.lists(result.id)) ++column.nowPassing;
  if (!judge::isDriverFault(verdict)) return verdict == Verdict::Error;
  const bool known = column.baseline.expects(result.id, verdict);
  ++(known ? column.knownFaults : column.newFaults);
  return !known;
}

bool Tally::empty() const {
  return std::all_of(columns_.begin(), columns_.end(),
                     [](const Column& column) { return column.cases == 0; });
}

uint64_t Tally::newFaults() const {
  uint64_t total = 0;
  for (const Column& column : columns_) total += column.newFaults;
  return total;
}

std::string Tally::table() const {
  std::string table(kLabelWidth, ' ');
  const auto widthOf = [](const Column& column) {
    return std::max(column.name.size(), kLeastColumnWidth) + 2;
  };
  for (const Column& column : columns_) table += rightAligned(column.name, widthOf(column));
  table += '\n';
  const auto addRow = [&](std::string_view label, bool evenIfZero, auto valueOf) {
    if (!evenIfZero && std::none_of(columns_.begin(), columns_.end(), valueOf)) return;
    table += std::string(label) + std::string(kLabelWidth - label.size(), ' ');
    for (const Column& column : columns_)
      table += rightAligned(std::to_string(valueOf(column)), widthOf(column));
    table += '\n';
  };
  for (size_t i = 0; i < judge::kVerdictNames.size(); ++i)
    addRow(judge::kVerdictNames[i], true, [i](const Column& column) { return column.counts[i]; });
  addRow("total", true, [](const Column& column) { return column.cases; });
  addRow("flaky", false, [](const Column& column) { return column.flaky; });
  addRow("known faults", false, [](const Column& column) { return column.knownFaults; });
  addRow("known, now passing", false, [](const Column& column) { return column.nowPassing; });
  addRow("new faults", false, [](const Column& column) { return column.newFaults; });
  return table;
}

std::vector<std::string> Tally::troubles() const {
  if (empty()) return {"no case was selected; `clverdict run --list` shows the ids that --filter can match"};
  std::vector<std::string> troubles;
  for (const Column& column : columns_) {
    if (const uint64_t errors = column.counts[static_cast<size_t>(Verdict::Error)]; errors > 0)
      troubles.push_back(column.name + ": the verdict is `error` for " + std::to_string(errors) +
                         " of the cases");
    if (column.judged == 0)
      troubles.push_back(column.name + ": nothing was judged, as no case could be launched");
  }
  return troubles;
}

ExitCode Tally::exitCode() const {
  if (!troubles().empty()) return kExitTrouble;
  return newFaults() > 0 ? kExitDriverFault : kExitClean;
}

}  // namespace clv::report
