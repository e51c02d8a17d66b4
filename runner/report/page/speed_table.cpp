#include "runner/report/page/speed_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "runner/report/escape.h"
#include "runner/store/figures.h"

namespace clv::report {
namespace {

std::string cellOf(const Result& result) {
  const Outcome& outcome = result.outcome;
  if (!outcome.timing)
    return fmt::format("{0}{1}{0}", isDriverFault(outcome.verdict) ? "**" : "", nameOf(outcome.verdict));
  std::string cell = store::figureText(result.id, *outcome.timing, store::UnitName::Leave) + " " +
                     store::spreadText(*outcome.timing);
  if (outcome.verdict != Verdict::Pass) cell += " †";
  if (outcome.timing->hostClock) cell += " ‡";
  const std::optional<Accuracy>& accuracy = outcome.accuracy;
  if (!accuracy || accuracy->unit != "ulp" || store::isGivenAsTime(result.id)) return cell;
  const bool isWhole = accuracy->worst >= 100 && accuracy->worst < 1e5;
  return cell + (isWhole ? fmt::format(", {:.0f} ulp", accuracy->worst)
                         : fmt::format(", {:.3g} ulp", accuracy->worst));
}

}  // namespace

void SpeedTable::add(const Result& result) {
  if (!store::isBenchmark(run_, result)) return;
  const auto [place, isNew] = places_.try_emplace(result.id, rows_.size());
  if (isNew) rows_.push_back({result.id, "", std::vector<std::string>(run_.devices.size())});
  if (const std::string_view kind = store::kindOf(result.id);
      std::count(kinds_.begin(), kinds_.end(), kind) == 0)
    kinds_.emplace_back(kind);
  Benchmark& row = rows_[place->second];
  row.cells[result.device] = cellOf(result);
  hasBenchmarks_[result.device] = true;
  const std::optional<Timing>& timing = result.outcome.timing;
  if (!timing) return;
  anyFigure_ = true;
  if (row.unit.empty()) row.unit = timing->unit;
  if (row.unit != timing->unit) row.cells[result.device] += " (" + markdownText(timing->unit) + ")";
}

// The driver alone, where that tells the device from the others.
std::string SpeedTable::headOf(const Device& device) const {
  const auto sharers = std::count_if(run_.devices.begin(), run_.devices.end(),
                                     [&](const Device& other) { return other.driver == device.driver; });
  return markdownText(sharers > 1 ? device.name : device.driver);
}

std::string SpeedTable::hardwareTable() const {
  std::string table =
      "| Device | Hardware | Type | Compute units | Driver version |\n|---|---|---|--:|---|\n";
  for (size_t i = 0; i < run_.devices.size(); ++i) {
    if (!hasBenchmarks_[i]) continue;
    const DeviceDescription& description = run_.devices[i].description;
    table += fmt::format("| {} | {} | {} | {} | {} |\n", headOf(run_.devices[i]),
                         markdownText(description.name), markdownText(description.type),
                         description.computeUnits > 0 ? std::to_string(description.computeUnits) : "",
                         markdownText(description.driverVersion));
  }
  return table;
}

std::string SpeedTable::tableOf(std::string_view kind) const {
  const auto lineOf = [&](std::string line, const auto& cellAt) {
    for (size_t i = 0; i < run_.devices.size(); ++i) {
      if (hasBenchmarks_[i]) line += std::string(" ") + cellAt(i) + " |";
    }
    return line + "\n";
  };
  std::string table =
      lineOf(store::isGivenAsTime(kind) ? "| Benchmark | Time for one of |" : "| Benchmark | Rate of |",
             [&](size_t i) { return headOf(run_.devices[i]); });
  table += lineOf("|---|---|", [](size_t /*i*/) { return "--:"; });
  for (const Benchmark& row : rows_) {
    if (store::kindOf(row.id) != kind) continue;
    table += lineOf(fmt::format("| {} | {} |", markdownText(row.id), markdownText(row.unit)),
                    [&](size_t i) { return row.cells[i]; });
  }
  return table;
}

std::string SpeedTable::markdown() const {
  if (!anyFigure_) return "";
  std::string section =
      "\n## Speed\n\n" + hardwareTable() +
      "\nA figure is the median of its samples, and ± half the way from their 10th to their 90th percentile. "
      "An error in ulps is the worst\non the benchmark's own, ordinary inputs. † marks results that have no "
      "bound to be checked against, and ‡ a time by the host's clock.\nA benchmark with no figure shows its "
      "verdict.\n";
  for (const std::string& kind : kinds_) section += "\n### " + markdownText(kind) + "\n\n" + tableOf(kind);
  return section;
}

}  // namespace clv::report
