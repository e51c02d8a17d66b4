#include "runner/report/tally.h"

#include <algorithm>
#include <set>

#include "runner/base/text.h"
#include "runner/model/wording.h"
#include "runner/report/diagnoser.h"

namespace clv::report {
namespace {

constexpr size_t kLabelWidth = 18, kLeastColumnWidth = 8;

std::string rightAligned(const std::string& text, size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

}  // namespace

Tally::Tally(const store::Run& run)
    : isShard_(run.shard.count > 1),
      replaysAllFaults_(run.options.failedOnly && run.options.filters.empty()),
      isStrict_(run.options.strict),
      hasBaseline_(!run.options.baseline.empty()) {
  // A column is headed by the driver alone where that is enough to tell it from the others.
  std::set<std::string> drivers;
  for (const Device& device : run.devices) drivers.insert(device.driver);
  const bool brief =
      drivers.size() > 1 && drivers.size() == run.devices.size() && run.options.choice.label.empty();
  for (const Device& device : run.devices)
    columns_.push_back({text::printableLine(brief ? device.driver : device.name)});
}

void Tally::add(const Record& record) {
  Column& column = columns_.at(record.result.device);
  const Outcome& outcome = record.result.outcome;
  if (++column.cases == 1)
    column.firstCase = text::printableLine(record.result.id + ": " + verdictAndReasonOf(outcome));
  ++column.verdicts[static_cast<size_t>(outcome.verdict)];
  ++column.statuses[static_cast<size_t>(record.status)];
  if (outcome.flaky) ++column.flaky;
  if (!outcome.hazards.empty()) ++column.withHazards;
  if (outcome.measures || outcome.timing || outcome.isFaultOrWarning()) ++column.judged;
  if (isNewFault(record, hasBaseline_)) ++column.newFaults;
  if (outcome.isFault() && failsTheJob(record.status, isStrict_) && record.diagnosis &&
      record.diagnosis->recognition)
    ++column.recognised;
}

bool Tally::empty() const {
  return std::all_of(columns_.begin(), columns_.end(),
                     [](const Column& column) { return column.cases == 0; });
}

uint64_t Tally::sumOf(const std::function<uint64_t(const Column&)>& count) const {
  uint64_t total = 0;
  for (const Column& column : columns_) total += count(column);
  return total;
}

uint64_t Tally::failingFaults() const {
  return sumOf([](const Column& column) {
    return column.count(Status::Fail) + column.count(Status::Crash) + column.count(Status::Timeout);
  });
}

uint64_t Tally::newFaults() const { return sumOf(&Column::newFaults); }
uint64_t Tally::recognisedFaults() const { return sumOf(&Column::recognised); }

uint64_t Tally::improvements() const {
  return sumOf([](const Column& column) { return column.count(Status::UnexpectedImprovement); });
}

uint64_t Tally::strictWarnings() const {
  return isStrict_ ? sumOf([](const Column& column) { return column.count(Status::Warn); }) : 0;
}

std::string Tally::table() const {
  std::string table(kLabelWidth, ' ');
  const auto widthOf = [](const Column& column) {
    return std::max(column.name.size(), kLeastColumnWidth) + 2;
  };
  for (const Column& column : columns_) table += rightAligned(column.name, widthOf(column));
  table += '\n';
  const auto addRow = [&](std::string_view label, const std::function<uint64_t(const Column&)>& valueOf) {
    if (sumOf(valueOf) == 0) return;
    table += std::string(label) + std::string(kLabelWidth - label.size(), ' ');
    for (const Column& column : columns_)
      table += rightAligned(std::to_string(valueOf(column)), widthOf(column));
    table += '\n';
  };
  for (size_t i = 0; i < kVerdictNames.size(); ++i)
    addRow(kVerdictNames[i], [i](const Column& column) { return column.verdicts[i]; });
  addRow("total", &Column::cases);
  addRow("with hazards", &Column::withHazards);
  addRow("flaky", &Column::flaky);
  addRow("known flakes", [](const Column& column) { return column.count(Status::KnownFlake); });
  addRow("known faults", [](const Column& column) { return column.count(Status::ExpectedFail); });
  addRow("known, now passing",
         [](const Column& column) { return column.count(Status::UnexpectedImprovement); });
  addRow("recognised faults", &Column::recognised);
  addRow("new faults", &Column::newFaults);
  return table;
}

std::vector<std::string> Tally::troubles() const {
  if (empty() && !mayBeEmpty())
    return {"no case was selected; `clverdict run --list` shows the ids that --filter can match"};
  std::vector<std::string> troubles;
  for (const Column& column : columns_) {
    if (const uint64_t errors = column.verdicts[static_cast<size_t>(Verdict::Error)]; errors > 0)
      troubles.push_back(column.name + ": the verdict is `error` for " + std::to_string(errors) +
                         " of the cases");
    // Only the merge can tell whether the shards together judged anything.
    if (column.judged == 0 && !isShard_ && !(replaysAllFaults_ && column.cases == 0))
      troubles.push_back(column.name + ": nothing was judged, as no case could be launched" +
                         (column.cases > 0 ? "; the first is " + column.firstCase : ""));
  }
  return troubles;
}

ExitCode Tally::exitCode() const {
  if (!troubles().empty()) return kExitTrouble;
  return failingFaults() + improvements() + strictWarnings() > 0 ? kExitDriverFault : kExitClean;
}

}  // namespace clv::report
